"""Boosted trees, ours against LightGBM's, on the product's quit table and on a million rows.

Run from the repository's root: python bench/trees.py

Both sides have the same settings and cores, and run in turns, with a new seed each round. The
time is from a float32 matrix in memory to a trained model, so it includes binning. LightGBM is
given whichever of its two histogram layouts was faster in a trial that is not counted.
"""

import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
TARGET, AUC_MARGIN = 1.0, 0.003
LOGISTIC = 1
# Our settings, each with LightGBM's name for it and what ours takes a zero for.
SETTINGS = {
    "Trees": ("num_iterations", 100),
    "Rate": ("learning_rate", 0.1),
    "Leaves": ("num_leaves", 31),
    "Depth": ("max_depth", 64),
    "MinLeaf": ("min_data_in_leaf", 20),
    "MinHessian": ("min_sum_hessian_in_leaf", 1e-3),
    "MinGain": ("min_gain_to_split", 0),
    "L2": ("lambda_l2", 0),
    "RowShare": ("bagging_fraction", 1),
    "ColumnShare": ("feature_fraction", 1),
    "SplitShare": ("feature_fraction_bynode", 1),
    "RandomThresholds": ("extra_trees", False),
    "Monotone": ("monotone_constraints", None),
}


@dataclass
class Table:
    """The files that treebench reads. Rows before `Train` are for training, and the rest for ROC AUC."""

    folder: Path

    def __post_init__(self) -> None:
        self.about: dict[str, Any] = json.loads((self.folder / "table.json").read_text())
        self.x = np.fromfile(self.folder / "x", "<f4").reshape(-1, self.about["Columns"])
        self.y = np.fromfile(self.folder / "y", "<f4")
        self.offsets = np.fromfile(self.folder / "offsets", "<f4")
        self.train: int = self.about["Train"]

    def auc(self, predictions: NDArray[Any]) -> float:
        return float(roc_auc_score(self.y[self.train :] > 0, predictions))


def write_million(folder: Path) -> None:
    """A made-up table with a game's kinds of column: smooth, counts, mostly zero, partly missing."""
    rng, train = np.random.default_rng(1), 1_000_000
    x = rng.standard_normal((train + 200_000, 40), dtype=np.float32)
    logit = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(2 * x[:, 3]) + x[:, 4:24] @ rng.normal(0, 0.25, 20) - 3
    y = (rng.random(len(x)) < 1 / (1 + np.exp(-logit))).astype("<f4")
    x[:, 1::4] = np.floor(np.exp(x[:, 1::4]))
    x[:, 2::8] = np.maximum(x[:, 2::8], 0)
    x[:, 3::8][rng.random(x[:, 3::8].shape) < 0.1] = np.nan
    x.tofile(folder / "x")
    y.tofile(folder / "y")
    (folder / "offsets").write_bytes(b"")
    params = {"Loss": LOGISTIC, "Trees": 100, "Leaves": 63}
    about = {"Name": "made-up table", "Columns": x.shape[1], "Train": train, "Bins": 255, "Params": params}
    (folder / "table.json").write_text(json.dumps(about))


def ours(binary: str, table: Table, seed: int) -> tuple[float, float]:
    env = os.environ | {"GOMAXPROCS": str(THREADS)}
    seconds = subprocess.check_output([binary, f"-dir={table.folder}", f"-seed={seed}"], env=env)
    return float(seconds), table.auc(np.fromfile(table.folder / "predictions", "<f8"))


def theirs(table: Table, seed: int, layout: str, trees: int | None = None) -> tuple[float, float]:
    params = {name: table.about["Params"].get(key) or default for key, (name, default) in SETTINGS.items()}
    x, y = table.x[: table.train], table.y[: table.train]
    params |= {
        "objective": "binary",
        "num_iterations": trees or params["num_iterations"],
        "max_bin": table.about["Bins"] or 255,
        "bin_construct_sample_cnt": 1 << 17,
        "bagging_freq": 1,
        "num_threads": THREADS,
        "seed": seed,
        "verbose": -1,
        layout: True,
    }
    offsets = table.offsets[: table.train] if len(table.offsets) else None
    start = time.perf_counter()
    model = lightgbm.train(params, lightgbm.Dataset(x, y, init_score=offsets))
    seconds = time.perf_counter() - start
    time.sleep(0.25)  # OpenMP's idle threads spin for 0.2 s
    return seconds, table.auc(np.asarray(model.predict(table.x[table.train :])))


def compare(binary: str, table: Table, rounds: int) -> str:
    trial = table.about["Params"]["Trees"] // 3
    layout = min(("force_row_wise", "force_col_wise"), key=lambda name: theirs(table, 0, name, trial)[0])
    results = [(*ours(binary, table, seed), *theirs(table, seed, layout)) for seed in range(1, rounds + 1)]
    our_times, our_aucs, their_times, their_aucs = zip(*results, strict=True)
    our_time, their_time = statistics.median(our_times), statistics.median(their_times)
    return (
        f"Boosted trees, {table.about['Name']} ({table.train:,} x {table.x.shape[1]}): "
        f"guildgraph {our_time:.2f} s, LightGBM {their_time:.2f} s, {their_time / our_time:.1f}x as fast "
        f"(target {TARGET:g}x; {THREADS} threads); ROC AUC {statistics.mean(our_aucs):.4f} against "
        f"{statistics.mean(their_aucs):.4f} (target: within {AUC_MARGIN})"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        binary = str(folder / "treebench")
        subprocess.run(["go", "build", "-o", binary, "./learn/internal/treebench"], check=True)
        subprocess.run([binary, f"-dir={folder}", "-write"], check=True)
        print(compare(binary, Table(folder), rounds=7), flush=True)
        write_million(folder)
        print(compare(binary, Table(folder), rounds=3))


if __name__ == "__main__":
    main()
