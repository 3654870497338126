"""From an edit to a verdict."""

from __future__ import annotations

import fcntl
import itertools
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import time
from pathlib import Path

from measure import PROGRAMS, Bench, Command, descendants_mebibytes, medians, ratio_row, row, show_time, write

SUM_TEST = {"tests/1.in": "1 2\n", "tests/1.out": "3\n"}
PLAIN_KOTLIN = ["kotlinc", "-include-runtime", "-d", "../plain.jar"]


def wait_for_background(cache: Path) -> None:
    """Every grader holds this lock, and so does a build that one has left running."""
    time.sleep(0.2)
    for path in cache.glob("*/lock"):
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)


def after_edits(bench: Bench, work: str, source: Path, judged: str, plain: list[str]) -> None:
    folder, text, edits = source.parent, source.read_text(), itertools.count()
    cache = folder / ".cache"

    def edit() -> None:
        wait_for_background(cache)
        source.write_text(f"{text}// edit {next(edits)}\n")

    def forget() -> None:
        edit()
        shutil.rmtree(cache, ignore_errors=True)

    ours = Command([bench.grader, "test", judged], folder, before=edit, env={"GRADER_CACHE_DIR": str(cache)})
    compiler = Command([*plain, source.name], folder, before=edit)
    settings = "[languages.cpp]\nprecompile = []\n[languages.kotlin]\nclass_archive = false\n"
    without = {**ours.env, "XDG_CONFIG_HOME": str(write(bench.folder / "plain", {"grader/config.toml": settings}))}
    first, unaided = medians(3, *(Command(ours.words, folder, before=forget, env=env) for env in [ours.env, without]))
    seconds, bare = medians(9, ours, compiler)
    ratio_row(f"Edit {work}, then `test`", seconds, f"`{' '.join(plain[:2])}`", bare)
    against = f"with precompiling off: {show_time(unaided)}"
    row("The first time, with an empty cache", show_time(first), against, f"{first / unaided:.2f}×")


def cpp_edits(bench: Bench) -> None:
    folder = write(bench.folder / "cpp", {**SUM_TEST, "a.cpp": (PROGRAMS / "typical.cpp").read_text()})
    after_edits(bench, "C++ with `bits/stdc++.h`", folder / "a.cpp", "a.cpp", ["g++", "-O2"])


def pragma_edits(bench: Bench) -> None:
    source = '#pragma GCC optimize("O3,unroll-loops")\n' + (PROGRAMS / "typical.cpp").read_text()
    folder = write(bench.folder / "pragma", {**SUM_TEST, "a.cpp": source})
    after_edits(bench, "C++ with a `#pragma GCC` first", folder / "a.cpp", "a.cpp", ["g++", "-O2"])


def testlib_edits(bench: Bench) -> None:
    testlib = Path(os.environ.get("TESTLIB", "/usr/include/testlib.h"))
    if not testlib.is_file():
        row("Edit a checker with `testlib.h`", "", "set TESTLIB to the path of testlib.h", "")
        return
    files = {
        "problem.toml": "checker = 'check.cpp'\n",
        "check.cpp": (PROGRAMS / "check.cpp").read_text(),
        "testlib.h": testlib.read_text(),
    }
    folder = write(bench.folder / "testlib", {**SUM_TEST, **files})
    after_edits(bench, "a checker with `testlib.h`", folder / "check.cpp", str(bench.built("sum.c")), ["g++", "-O2"])


def kotlin_source(bench: Bench) -> Path | None:
    script = shutil.which("kotlinc")
    if not script:
        row("Edit Kotlin", "", "kotlinc is not installed", "")
        return None
    # conda's kotlinc needs to be told where it is.
    os.environ.setdefault("CONDA_PREFIX", str(Path(script).resolve().parent.parent))
    return write(bench.folder / "kotlin", {**SUM_TEST, "a.kt": (PROGRAMS / "typical.kt").read_text()}) / "a.kt"


def kotlin_edits(bench: Bench) -> None:
    if source := kotlin_source(bench):
        after_edits(bench, "Kotlin", source, source.name, PLAIN_KOTLIN)


def watched_edits(bench: Bench) -> None:
    """The time is from the save to the verdict, once the grader has had a pause in which to warm the compiler up."""
    if not (source := kotlin_source(bench)):
        return
    words, text = [str(bench.grader), "test", source.name, "--watch", "--format", "jsonl"], source.read_text()
    plain = Command([*PLAIN_KOTLIN, source.name], source.parent)
    with subprocess.Popen(words, cwd=source.parent, stdout=subprocess.PIPE, text=True) as grader:
        verdicts = (
            event["document"]["results"][0] for event in map(json.loads, grader.stdout or []) if "document" in event
        )

        def edit(number: int) -> float:
            started = time.perf_counter()
            source.write_text(f"{text}val edit = {number}\n")
            if next(verdicts)["verdict"] != "AC":
                raise SystemExit("the watched program was not accepted")
            return time.perf_counter() - started

        try:
            next(verdicts)
            time.sleep(15)
            ours, bare = (statistics.median(times) for times in zip(*((edit(n), plain.run()[0]) for n in range(5))))
            ratio_row("Edit Kotlin under `test --watch`", ours, "`kotlinc -include-runtime`", bare)
            row("The memory of its warm compiler", f"{descendants_mebibytes(grader.pid):.0f} MiB", "")
        finally:
            grader.send_signal(signal.SIGINT)


def mutants(bench: Bench) -> None:
    """The time is all that the audit spends on a mutant until it is caught or has had its first turn on new inputs."""
    limits = ["2 <= N <= 50", "1 <= M <= 100", "1 <= U, V <= N", "1 <= W <= 1000000000"]
    table = f"[input]\nformat = '''\nN M\nrepeat M {{\nU V W\n}}\n'''\nconstraints = {limits}\n"
    files = {
        "problem.toml": f"reference = 'a.cpp'\n{table}[[generate]]\nname = 'random'\ncount = 10\n",
        "a.cpp": (PROGRAMS / "paths.cpp").read_text(),
    }
    folder = write(bench.folder / "mutants", files)
    bench.ours(folder, "regen").run()
    wait_for_background(Path(os.environ["GRADER_CACHE_DIR"]))
    words = [str(bench.grader), "audit", "-j", "1", "--for", "40s"]
    environment = {**os.environ, "GRADER_LOG": "debug"}
    log = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, check=False).stderr
    count, total = (sum(map(int, column)) for column in zip(*re.findall(r"(\d+) mutants took (\d+) ms", log)))
    [plain] = medians(3, Command(["g++", "-O2", "a.cpp"], folder))
    ratio_row(f"Trying one of {count} mutants of a C++ solution", total / count / 1000, "`g++ -O2`", plain)
