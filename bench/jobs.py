"""Times whole commands, with their peak memory, on a new private database.

    python bench/jobs.py [summer] [week] [daily] [large] [world] [million] [demo]

summer and week are on real logs; the others are simulated. Neo4j's own memory is not counted.
With GUILDGRAPH_BENCH_BASELINE set to another release's binary, each job is then repeated with that one.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

BINARIES = [Path(name).resolve() for name in ("bin/guildgraph", os.environ.get("GUILDGRAPH_BENCH_BASELINE")) if name]
LOGS = Path(os.environ.get("GUILDGRAPH_TEST_LOGS", "../shared/data"))
CENSUS = LOGS / "wowah-2008-summer.csv.gz"
binary = BINARIES[0]


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.mebibytes:.0f} MiB"

    def graph(self) -> dict[str, int]:
        return json.loads(self.output)["servers"][0]["graph"]


def guildgraph(*args: object) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen([binary, "--quiet", "--json", *map(str, args)], stdout=subprocess.PIPE, text=True)
    assert process.stdout
    output = process.stdout.read()
    mebibytes = wait_for_peak(process)
    return Cost(time.perf_counter() - began, mebibytes, output)


def wait_for_peak(process: subprocess.Popen[str]) -> float:
    """Waits for a process to succeed, and returns its peak memory in MiB."""
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{process.args!r} failed")
    return usage.ru_maxrss / 1024 / (1024 if sys.platform == "darwin" else 1)


def simulate(folder: Path, *args: object) -> list[Path]:
    guildgraph("simulate", "--out", folder, "--kinds", "census", "--daily", "--gzip", *args)
    return sorted(folder.iterdir())


def summer(work: Path) -> None:
    if not CENSUS.exists():
        print(f"summer census: skipped, since {CENSUS} is not here")
        return
    print(f"summer census, sync: {guildgraph('sync', CENSUS)}")
    print(f"summer census, run: {guildgraph('run')}")
    print(f"summer census, backtest: {guildgraph('backtest', '--from', '2008-07-08', '--out', work)}")


def week_of_runs(_: Path) -> None:
    """A first run, and then one on each of the next seven days, of which one trains."""
    for server, logs, first in (("summer", CENSUS, date(2008, 8, 12)), ("grepolis", LOGS / "grepolis-2026", date(2026, 8, 12))):
        if not logs.exists():
            print(f"{server}: skipped, since {logs} is not here")
            continue
        guildgraph("--server", server, "sync", logs)
        runs = [guildgraph("--server", server, "run", "--force", "--cutoff", first + timedelta(day)).seconds for day in range(8)]
        usual = statistics.median(runs[1:])
        print(f"{server}, first run: {runs[0]:.1f} s; a usual next day: {usual:.1f} s, {usual / runs[0]:.2f}x; slowest: {max(runs[1:]):.1f} s")


def demo(_: Path) -> None:
    """The time until the demo serves, with the database yet to start."""
    guildgraph("db", "stop")
    with tempfile.TemporaryDirectory() as folder:
        env, began = os.environ | {"GUILDGRAPH_DATA_DIR": folder}, time.perf_counter()
        process = subprocess.Popen([binary, "--quiet", "demo", "--listen", "127.0.0.1:0"], env=env, stdout=subprocess.PIPE, text=True)
        assert process.stdout
        next(line for line in process.stdout if line.startswith("Serving at"))
        print(f"demo: {time.perf_counter() - began:.1f} s")
        process.terminate()
        process.wait()
        subprocess.run([binary, "--quiet", "db", "stop"], env=env, check=True)


def one_more_day(work: Path) -> None:
    days = simulate(work / "daily", "--players", 8_500, "--days", 180, "--play-rate", 0.11)
    for known in (14, 173):
        guildgraph("--server", "daily", "sync", *days[:known])
        week = sorted(guildgraph("--server", "daily", "sync", day).seconds for day in days[known : known + 7])
        print(f"simulated, one more day after {known}: {week[3]:.2f} s, the median of a week")


def serves(server: str, meanwhile: Callable[[str], None] | None = None) -> Cost:
    """The time until the service answers, and its peak memory. meanwhile is given the server's address."""
    began = time.perf_counter()
    command = [str(binary), "--quiet", "--json", "serve", "--allow-unauthenticated", "--listen", "127.0.0.1:0"]
    env = os.environ | {"GUILDGRAPH_SERVE_SERVERS": server}
    process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        assert process.stdout
        url = json.loads(process.stdout.readline())["url"]
        with urllib.request.urlopen(f"{url}/v1/servers/{server}/players?limit=1"):
            seconds = time.perf_counter() - began
        if meanwhile:
            meanwhile(f"{url}/v1/servers/{server}")
    finally:
        process.terminate()
    return Cost(seconds, wait_for_peak(process), "")


def simulated(work: Path, players: int, guilds: int) -> tuple[Cost, Cost]:
    server = f"players{players}"
    days = simulate(work / server, "--players", players, "--guilds", guilds, "--days", 180, "--play-rate", 0.11)
    sync, run = guildgraph("--server", server, "sync", *days), guildgraph("--server", server, "run")
    rows = sum(file["rows"] for file in json.loads(sync.output)["files"])
    print(f"simulated, {rows:,} readings, {sync.graph()}: sync {sync}; run {run}", flush=True)
    return sync, run


def print_growth(label: str, steps: tuple[str, ...], tenth: tuple[Cost, ...], whole: tuple[Cost, ...]) -> None:
    for name, small, big in zip(steps, tenth, whole, strict=True):
        print(
            f"{label}, {name}: {big}; {big.seconds / small.seconds:.1f}x the time "
            f"and {big.mebibytes / small.mebibytes:.1f}x the memory of a tenth ({small})"
        )


def large(work: Path) -> None:
    """The papers' largest size, after a tenth of it, which is about the summer census's."""
    print_growth("largest size", ("sync", "run"), simulated(work, 8_500, 290), simulated(work, 85_000, 2_900))
    print(f"largest size, serve: {serves('players85000')}")


def world(work: Path, opening_wave: int) -> tuple[Cost, ...]:
    """Thirty days of daily rosters and portraits, and then one more."""
    server = f"world{opening_wave}"
    size = ("--players", opening_wave, "--age", 10, "--days", 31)
    guildgraph("simulate", "--out", work / server, "--genre", "strategy", "--daily", "--gzip", *size)
    files = sorted((work / server).iterdir(), key=lambda file: file.name.partition("-")[2])
    kinds = 3
    sync, run = guildgraph("--server", server, "sync", *files[:-kinds]), guildgraph("--server", server, "run")
    print(f"simulated world: {sync.graph()}", flush=True)
    costs = [sync, run, guildgraph("--server", server, "sync", *files[-kinds:]), serves(server)]

    def replace_run(address: str) -> None:
        costs.append(guildgraph("--server", server, "run"))
        while served_run(address) != json.loads(costs[-1].output)["id"]:
            time.sleep(1)

    reload = serves(server, replace_run)
    return *costs, reload


def served_run(address: str) -> str:
    with urllib.request.urlopen(address) as answer:
        return json.load(answer)["run"]


WORLD_STEPS = ("sync", "run", "one more day", "serve", "a run that replaces another", "serve, through that reload")


def large_world(work: Path) -> None:
    """About 300,000 players."""
    for name, cost in zip(WORLD_STEPS, world(work, 250_000), strict=True):
        print(f"300,000 players, {name}: {cost}")


def million(work: Path) -> None:
    """A million players with those who sign up later, after a tenth of that."""
    print_growth("a million players", WORLD_STEPS, world(work, 84_000), world(work, 830_000))


def main() -> None:
    global binary
    jobs = {"summer": summer, "week": week_of_runs, "daily": one_more_day, "large": large, "world": large_world, "million": million, "demo": demo}
    for name, binary in itertools.product(sys.argv[1:] or jobs, BINARIES):
        print(f"== {name}, with {binary.name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GUILDGRAPH_DATA_DIR"] = folder
            os.environ["GUILDGRAPH_RUNS_BORROW"] = "false"
            os.environ.pop("GUILDGRAPH_NEO4J_URI", None)
            guildgraph("db", "start")
            try:
                jobs[name](Path(folder))
            finally:
                guildgraph("db", "stop")


if __name__ == "__main__":
    main()
