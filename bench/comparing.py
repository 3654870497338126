"""Large outputs. The judged program is `cat`."""

from __future__ import annotations

import random
import shutil
from pathlib import Path

from measure import Bench, Command, medians, ratio_row, row, show_time

MEGABYTE = 1_000_000


def fill(path: Path, block: str, times: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines([block.encode()] * times)


def problemtools_comparer() -> Path | None:
    script = shutil.which("verifyproblem")
    prefix = Path(script or "/nowhere").resolve().parent.parent
    return next(prefix.glob("lib/python*/*-packages/problemtools/support/default_validator"), None)


def large_outputs(bench: Bench) -> None:
    folder, numbers = bench.folder / "large", random.Random(1)
    output, answer = folder / "tests/1.in", folder / "tests/1.out"
    integers = [str(numbers.randrange(10**8, 10**9)) for _ in range(MEGABYTE // 10)]
    reals = [numbers.uniform(100, 999) for _ in range(MEGABYTE // 10)]
    lines = "\n".join(integers) + "\n"
    cat = shutil.which("cat") or "cat"
    ours = bench.ours(folder, "test", cat, "-p", "tests", "-t", "30")

    fill(output, lines, 100)
    fill(answer, lines, 100)
    seconds, bare = medians(7, ours, Command(["sh", "-c", 'cat "$0" | cmp - "$1"', output, answer], folder))
    ratio_row("A 100 MB output that matches", seconds, "`cat` piped to `cmp`", bare)
    memory = ours.by_gnu_time()[1]
    row("Its memory", f"{memory:.1f} MiB", "")

    comparer = problemtools_comparer()
    printed_reals, exact_reals = ("".join(f"{real:.{digits}f}\n" for real in reals) for digits in (5, 7))
    for work, printed, expected, flags, their_flags in [
        ("with CRLF answers", lines, lines.replace("\n", "\r\n"), [], []),
        ("by tokens, laid out in another way", lines, " ".join(integers) + " ", ["--compare", "tokens"], []),
        (
            "as reals under a tolerance",
            printed_reals,
            exact_reals,
            ["--tolerance", "1e-6"],
            ["float_tolerance", "1e-6"],
        ),
    ]:
        fill(output, printed, 100)
        fill(answer, expected, 100)
        varied = Command([*ours.words, *flags], folder)
        if comparer:
            peer = Command([comparer, output, answer, folder, *their_flags], folder, stdin=output, status=42)
            own, theirs = medians(3, varied, peer)
            against = f"problemtools' comparer: {show_time(theirs)}"
            row(f"The same {work}", show_time(own), against, f"{theirs / own:.1f}× faster")
        else:
            row(f"The same {work}", show_time(medians(3, varied)[0]), "problemtools is not installed", "")

    larger = bench.ours(folder, "test", cat, "-p", "larger", "-t", "30")
    for name, megabytes in [("tests/1.in", 100), ("tests/1.out", 100), ("larger/1.in", 1000), ("larger/1.out", 1000)]:
        fill(folder / name, lines, megabytes)
    more, seconds = medians(5, larger, ours)
    result = f"{more / seconds:.1f}×; {larger.by_gnu_time()[1]:.1f} MiB"
    row("A 1 GB output that matches", show_time(more), f"100 MB: {show_time(seconds)}", result)
    shutil.rmtree(folder)
