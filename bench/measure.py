"""Timing commands side by side, in a scratch folder."""

from __future__ import annotations

import json
import os
import resource
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Union

Word = Union[str, Path]
PROGRAMS = Path(__file__).resolve().parent / "programs"


@dataclass
class Command:
    words: list[Word]
    folder: Path
    before: Callable[[], object] = lambda: None
    stdin: Path = Path(os.devnull)
    env: dict[str, str] = field(default_factory=dict)
    status: int = 0

    def run(self, wrapper: tuple[Word, ...] = ()) -> tuple[float, str]:
        """The wall time, and standard output. A wrong exit status means that the time is of something else."""
        self.before()
        out, err = self.folder.parent / "stdout", self.folder.parent / "stderr"
        with self.stdin.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
            words, env = [*wrapper, *self.words], {**os.environ, **self.env}
            started = time.perf_counter()
            done = subprocess.run(
                words, cwd=self.folder, stdin=stdin, stdout=stdout, stderr=stderr, env=env, check=False
            )
            seconds = time.perf_counter() - started
        if done.returncode != self.status:
            said = (out.read_text(errors="replace") + err.read_text(errors="replace"))[-2000:]
            raise SystemExit(f"{self.words} ended with {done.returncode}:\n{said}")
        return seconds, out.read_text(errors="replace")

    def peak_of_descendants(self) -> float:
        """In MiB."""
        peak = 0.0
        with subprocess.Popen(self.words, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, descendants_mebibytes(process.pid))
                time.sleep(0.2)
        return peak

    def by_gnu_time(self) -> tuple[float, float]:
        """CPU seconds of it all, and the MiB of its largest process."""
        figures, before = self.folder.parent / "time", resource.getrusage(resource.RUSAGE_CHILDREN)
        self.run((shutil.which("time") or "time", "--format", "%M", "--output", figures))
        # The figures that GNU time gets, before it cuts each down to 10 ms.
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, float(figures.read_text()) / 1024


def medians(runs: int, *commands: Command) -> list[float]:
    """They take turns, so that a change in the machine's speed hits all alike. The first turn only fills caches."""
    turns = [[command.run()[0] for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*turns[1:])]


def descendants_mebibytes(process: int) -> float:
    """The resident memory of all that a process has started."""
    listing = subprocess.run(["ps", "-e", "-o", "pid=,ppid=,rss="], capture_output=True, text=True, check=True).stdout
    rows = [[int(word) for word in line.split()] for line in listing.splitlines()]

    def under(parent: int) -> int:
        return sum(kib + under(child) for child, its_parent, kib in rows if its_parent == parent)

    return under(process) / 1024


def show_time(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def row(work: str, ours: str, against: str, result: str = "") -> None:
    print(f"| {work} | {ours} | {against} | {result} |", flush=True)


def ratio_row(work: str, ours: float, against: str, theirs: float) -> None:
    row(work, show_time(ours), f"{against}: {show_time(theirs)}", f"{ours / theirs:.2f}×")


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@dataclass
class Bench:
    grader: Path
    folder: Path

    def ours(self, folder: Path, *words: Word) -> Command:
        return Command([self.grader, *words], folder)

    def built(self, name: str) -> Path:
        """One of the programs beside this file."""
        binary = self.folder / "bin" / name.replace(".", "-")
        if not binary.exists():
            binary.parent.mkdir(exist_ok=True)
            subprocess.run(["gcc" if name.endswith(".c") else "g++", "-O2", "-o", binary, PROGRAMS / name], check=True)
        return binary

    def peer(self, folder: Path, tool: str, *words: Word) -> Command | None:
        """With no network. None if it is not installed, or cannot be cut off."""
        offline = ["unshare", "--net", "--map-root-user"]
        if not shutil.which(tool) or subprocess.run([*offline, "true"], check=False).returncode != 0:
            return None
        # Or oj would try to ask for its newest version.
        checked = {
            name: {"time": time.time(), "version": "0.0.0"}
            for name in ("online-judge-tools", "online-judge-api-client")
        }
        cache = write(self.folder / "peers", {"online-judge-tools/pypi.json": json.dumps(checked)})
        return Command([*offline, tool, *words], folder, env={"XDG_CACHE_HOME": str(cache), "TMPDIR": str(cache)})
