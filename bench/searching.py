"""How many of the bugs in `bugs/` a search finds, with hard shapes and with random inputs alone."""

from __future__ import annotations

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from measure import Bench, row, show_time

BUGS = Path(__file__).resolve().parent / "bugs"
SECONDS = 20
SEED = "1"


@dataclass
class Search:
    seconds: float
    """This is the whole command, with building and shrinking."""
    is_found: bool
    mebibytes: float


def peak_mebibytes(process: subprocess.Popen[bytes]) -> float:
    """Waits for the process. GNU time would count the programs that it runs, so the kernel is asked instead."""
    peak = 0.0
    while process.poll() is None:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = float(found[1]) / 1024 if found else peak
        time.sleep(0.02)
    return peak


def search(bench: Bench, bug: Path, *flags: str) -> Search:
    folder = Path(shutil.copytree(bug, bench.folder / "bugs" / bug.name, dirs_exist_ok=True))
    (folder / "settings.toml").replace(folder / "problem.toml")
    words = [str(bench.grader), "stress", next(folder.glob("wrong.*")).name, *flags]
    words += ["--for", f"{SECONDS}s", "-j", "2", "--seed", SEED, "--format", "json"]
    for other in [*folder.glob("right.*"), *folder.glob("brute.*")]:
        words += ["--against", other.name]
    with (bench.folder / "stdout").open("w+b") as stdout:
        started = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, stdout=stdout, stderr=subprocess.DEVNULL)
        mebibytes, seconds = peak_mebibytes(process), time.perf_counter() - started
        stdout.seek(0)
        result = json.load(stdout)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{words} ended with {process.returncode}:\n{result}")
    found = result["counterexample"]
    outcome = f"{found['verdict']} after {show_time(seconds)}, {result['found_with']}" if found else "missed"
    print(bug.name, *flags, outcome, f"{mebibytes:.0f} MiB", file=sys.stderr, flush=True)
    return Search(seconds, found is not None, mebibytes)


def bugs_in(bench: Bench, name: str) -> None:
    bugs = sorted((BUGS / name).iterdir())
    searches = [search(bench, bug) for bug in bugs]
    by_chance = sum(search(bench, bug, "--shape", "none").is_found for bug in bugs)
    times = [each.seconds for each in searches if each.is_found]
    ours = f"{len(times)}, with a median command of {show_time(statistics.median(times))}" if times else "0"
    share, most = len(times) / len(bugs), max(each.mebibytes for each in searches)
    work = f"Bugs found in {SECONDS} s, of {len(bugs)} in `bugs/{name}`"
    row(work, ours, f"`--shape none`: {by_chance}", f"{share:.0%}")
    row("Its memory, programs aside", f"{most:.0f} MiB", "")


def tuning_bugs(bench: Bench) -> None:
    bugs_in(bench, "tuning")


def held_out_bugs(bench: Bench) -> None:
    """The search was not adjusted to these, so they show how it does on bugs that it has not met."""
    bugs_in(bench, "held-out")
