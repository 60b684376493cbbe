"""The service against a bare Gin handler that returns the same bytes, on 85,000 players.

Run from the repository's root: python bench/api.py

The run is generated, not trained. The service is the real binary with its defaults: it checks
an API key, counts and logs every request. Both sides take turns under the same 16 connections.
Then, under a lighter load, runs are published and Neo4j is restarted.
"""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Long enough to take in several collections of the service's garbage.
ROUNDS, SECONDS = 15, 2


class Bench:
    def __init__(self, folder: Path) -> None:
        self.guildgraph, self.helper = str(folder / "guildgraph"), str(folder / "api")
        self.folder = folder
        # Never the user's own database or settings.
        self.env = {
            k: v
            for k, v in os.environ.items()
            if not k.startswith("GUILDGRAPH_") or k == "GUILDGRAPH_CACHE_DIR"
        }
        self.env |= {"GUILDGRAPH_DATA_DIR": str(folder), "GUILDGRAPH_DB_HEAP": "2g"}

    def run(self, *command: str) -> str:
        done = subprocess.run(
            command, env=self.env, cwd=self.folder, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise SystemExit(f"api: {' '.join(command)} failed: {done.stderr}")
        return done.stdout.strip()

    @contextmanager
    def started(self, *command: str, **env: str) -> Iterator[subprocess.Popen[str]]:
        with (
            open(self.folder / "log", "a") as log,
            subprocess.Popen(
                command,
                env=self.env | env,
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            ) as process,
        ):
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def serving(self, *key_flags: str) -> Iterator[str]:
        """Yields the address of a service that asks for the key in BENCH_KEY."""
        self.env["BENCH_KEY"] = self.run(self.guildgraph, "keys", "create", "bench", *key_flags)
        with self.started(self.guildgraph, "serve", "--json", "--allow-unauthenticated", "--listen", "127.0.0.1:0") as service:
            yield first_line(service)["url"]

    def get(self, url: str) -> str:
        key = {"Authorization": "Bearer " + self.env["BENCH_KEY"]}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(url, headers=key)) as answer:
            return str(answer.read().decode())

    def measure(self, *command: str) -> dict[str, float]:
        result = json.loads(self.run(self.helper, *command))
        if result["failed"]:
            raise SystemExit(f"api: {result['failed']} requests failed in {' '.join(command)}")
        return {**result, "rate": result["requests"] / result["seconds"]}


def first_line(process: subprocess.Popen[str]) -> Any:
    assert process.stdout is not None
    return json.loads(process.stdout.readline())


def compare(bench: Bench, ours: str, bare: str, route: str, when: str) -> None:
    rounds = [
        [bench.measure("load", url, route, str(SECONDS)) for url in (ours, bare)]
        for _ in range(ROUNDS + 1)
    ][1:]

    def side(i: int) -> tuple[float, str]:
        rate = statistics.mean(r[i]["rate"] for r in rounds)
        p50, p99 = (statistics.median(r[i][k] for r in rounds) for k in ("p50", "p99"))
        return rate, f"{rate:,.0f}/s (p50 {p50 * 1e3:.2f} ms, p99 {p99 * 1e3:.2f} ms)"

    (our_rate, our_text), (bare_rate, bare_text) = side(0), side(1)
    print(
        f"api {route}, {when}: guildgraph {our_text}, bare Gin {bare_text}, "
        f"ratio {our_rate / bare_rate:.2f}",
        flush=True,
    )


def wait_for(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 600
    while not holds():
        if time.monotonic() > deadline:
            raise SystemExit(f"api: waited ten minutes for {what}")
        time.sleep(0.5)


def memory(bench: Bench, url: str, runs: int) -> tuple[float, float]:
    """Megabytes alive and resident, once the service has tidied up after so many runs."""

    def metric(name: str) -> float:
        found = re.search(rf"^{name} (\S+)", bench.get(url + "/metrics"), re.MULTILINE)
        assert found is not None
        return float(found[1])

    wait_for("a tidy", lambda: metric("go_gc_cycles_forced_gc_cycles_total") >= runs)
    time.sleep(2)  # Pages go back to the system after the collection.
    names = ("go_gc_heap_live_bytes", "process_resident_memory_bytes")
    live, resident = (metric(name) / 1e6 for name in names)
    return live, resident


def upheaval(bench: Bench, url: str, before: tuple[float, float]) -> None:
    def serving(run: str) -> bool:
        return bool(json.loads(bench.get(url + "/v1/servers/default"))["run"] == run)

    load = (bench.helper, "load", url)
    with (
        bench.started(*load, "risk", "3600", BENCH_PAUSE="10ms") as risk,
        bench.started(*load, "recommendations", "3600", BENCH_PAUSE="10ms") as advice,
    ):
        bench.run(bench.helper, "publish")
        wait_for("run 2", lambda: serving("2"))
        bench.run(bench.guildgraph, "db", "stop")
        bench.run(bench.guildgraph, "db", "start")
        bench.run(bench.helper, "publish")
        wait_for("run 3", lambda: serving("3"))
        after = memory(bench, url, 3)
        risk.terminate()
        advice.terminate()
        results = [first_line(risk), first_line(advice)]
    failed, asked = (sum(r[k] for r in results) for k in ("failed", "requests"))
    p99 = max(r["p99"] for r in results) * 1e3
    print(
        f"api through two new runs and a restart of Neo4j: {failed} failed of {asked:,} "
        f"(p99 {p99:.1f} ms)"
    )
    print(
        f"api live heap: {after[0]:.0f} MB after those (resident {after[1]:.0f}), "
        f"{before[0]:.0f} MB before (resident {before[1]:.0f}), "
        f"ratio {after[0] / before[0]:.2f}"
    )
    if failed:
        raise SystemExit("api: score requests failed")


def measure(bench: Bench) -> None:
    bench.run(bench.helper, "seed", "default", "85000")
    bench.run(bench.helper, "publish")
    with bench.serving() as ours:
        before = memory(bench, ours, 1)
        with bench.started(bench.helper, "bare", ours) as peer:
            bare = first_line(peer)["url"]
            for route in ("risk", "recommendations"):
                compare(bench, ours, bare, route, "at the run's cutoff")
        upheaval(bench, ours, before)


def run_on_new_database(work: Callable[[Bench], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        packages = ("./cmd/guildgraph", "./bench/api")
        subprocess.run(["go", "build", "-o", folder, *packages], check=True)
        bench = Bench(Path(folder))
        try:
            work(bench)
        finally:
            bench.run(bench.guildgraph, "db", "stop")


if __name__ == "__main__":
    run_on_new_database(measure)
