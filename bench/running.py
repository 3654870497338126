"""What the grader adds to each run of a program, and to each command."""

from __future__ import annotations

import json
import os
import shutil
import statistics
import sys
from pathlib import Path

from measure import PROGRAMS, Bench, Command, medians, ratio_row, row, show_time, write


def sum_tests(folder: Path, count: int) -> Path:
    for number in range(count):
        write(folder, {f"{number}.in": f"{number} 1\n", f"{number}.ans": f"{number + 1}\n"})
    return folder


def tiny_tests(bench: Bench) -> None:
    package, program = bench.folder / "tiny", bench.built("sum.c")
    tests = sum_tests(package / "data/secret", 1000)
    floor = Command([bench.built("spawn.c"), program, *sorted(tests.glob("*.in"))], package)
    ours = [bench.ours(package, "test", program, "-p", tests, "-j", jobs) for jobs in "12"]
    bare, one, two = medians(11, floor, *ours)
    ratio_row("1,000 tiny tests, `-j 1`", one, "a spawn-and-wait loop", bare)
    ratio_row("The same, `-j 2`", two, "the same serial loop", bare)

    many = bench.ours(package, "test", program, "-p", sum_tests(bench.folder / "many", 10_000), "-j", "1")
    more, fewer = medians(3, many, ours[0])
    memory = f"{many.by_gnu_time()[1]:.0f} MiB, from {ours[0].by_gnu_time()[1]:.0f} MiB"
    row("10,000 tiny tests", show_time(more), f"1,000: {show_time(fewer)}", f"{more / fewer:.1f}×; {memory}")

    metadata = "name: Sum\nuuid: 6e3c4a52-0000-4000-8000-000000000001\nlimits:\n  time_limit: 1\n"
    write(package, {"submissions/accepted/sum.c": (PROGRAMS / "sum.c").read_text()})
    write(package, {"statement/problem.en.tex": "\\problemname{Sum}\n"})
    sum_tests(package / "data/sample", 1)
    peers = {
        "oj": bench.peer(package, "oj", "test", "--command", program, "--directory", bench.folder / "oj"),
        "problemtools": bench.peer(package, "verifyproblem", ".", "--parts", "submissions"),
        "BAPCtools": bench.peer(
            package, "bt", "run", "--no-generate", "--jobs", "1", "--no-bar", "--no-test-case-sanity-checks"
        ),
    }
    for test in tests.iterdir():
        write(bench.folder / "oj", {test.name.replace(".ans", ".out"): test.read_text()})
    for name, peer in peers.items():
        if peer:
            # The two Kattis tools refuse each other's versions.
            version = "2025-09" if name == "BAPCtools" else "2023-07-draft"
            write(package, {"problem.yaml": f"problem_format_version: {version}\n{metadata}"})
            theirs = peer.run()[0]
            row(
                "1,000 tiny tests, `-j 1`",
                show_time(one),
                f"{name}: {show_time(theirs)}",
                f"{theirs / one:.0f}× faster",
            )


def unchanged(bench: Bench) -> None:
    folder = bench.folder / "unchanged"
    sum_tests(folder / "tests", 1)
    write(folder, {"sum.py": "print(sum(map(int, input().split())))\n", "sum.c": (PROGRAMS / "sum.c").read_text()})
    # A version manager puts a slow script in the interpreter's place.
    manager = write(folder / "manager", {"python3": '#!/bin/sh\nsleep 0.09\nexec "$REAL_PYTHON" "$@"\n'})
    (manager / "python3").chmod(0o755)
    managed = {"PATH": f"{manager}:{os.environ['PATH']}", "REAL_PYTHON": sys.executable}
    for name, alone in [
        ("sum.c", Command([bench.built("sum.c")], folder)),
        ("sum.py", Command([sys.executable, "sum.py"], folder)),
    ]:
        ours = bench.ours(folder, "test", name)
        running = bench.ours(folder, "exec", name, "tests/0.in")
        alone.stdin, ours.env, running.env = folder / "tests/0.in", managed, managed
        bare, judged, executed = medians(151, alone, ours, running)
        work = "C" if name == "sum.c" else "Python behind a version manager"
        against = f"the program alone: {show_time(bare)}"
        for command, seconds in [("test", judged), ("exec", executed)]:
            row(
                f"`{command}` with nothing changed, {work}",
                show_time(seconds),
                against,
                f"{show_time(seconds - bare)} more",
            )


def stress(bench: Bench) -> None:
    folder = write(
        bench.folder / "stress",
        {name: (PROGRAMS / "sum.cpp").read_text() + f"// {name}\n" for name in ["a.cpp", "b.cpp"]},
    )
    write(folder, {"problem.toml": "reference = 'b.cpp'\n[input]\nformat = 'A B'\nconstraints = '1 <= A, B <= 1000'\n"})
    search = ["stress", "a.cpp", "-j", "2", "--for", "5s", "--format", "json"]
    searches = [bench.ours(folder, *search), bench.ours(folder, *search, "--generator", PROGRAMS / "pair.c")]
    # It stops only at a difference, so the generator brings one about after so many rounds.
    count, program = folder / "count", bench.built("sum.cpp")
    hack = [
        "--hack-expected",
        str(program),
        "--hack",
        f"{program} narrow",
        f"{bench.built('pair.c')} 1 count 1500",
        "1",
    ]
    peer = bench.peer(folder, "oj", "generate-input", "--jobs", "2", *hack)
    # The submission is started anew in each round, so no search can be quicker than this.
    write(folder, {"1.in": "1 2\n", "inputs": "1.in\n" * 3000})
    loops = ["xargs", "-P", "2", "-n", "1500", str(bench.built("spawn.c")), str(bench.built("sum.cpp"))]
    floor = Command([*loops], folder, stdin=folder / "inputs")

    def our_rate(ours: Command) -> float:
        seconds, document = ours.run()
        return int(json.loads(document)["rounds"]) / seconds

    def their_rate() -> float:
        shutil.rmtree(folder / "test", ignore_errors=True)
        count.write_text("")
        seconds = peer.run()[0] if peer else 1
        return count.stat().st_size / seconds

    turns = [[*map(our_rate, searches), their_rate(), 3000 / floor.run()[0]] for _ in range(6)]
    *rates, theirs, starts = (statistics.median(figures) for figures in zip(*turns[1:]))
    for source, rate in zip(["`[input]`", "a generator"], rates):
        result = f"{rate / theirs:.1f}×" if peer else ""
        against = f"`oj generate-input --hack`: {theirs:.0f}" if peer else "oj is not installed"
        row(f"Stress rounds a second, from {source}", f"{rate:.0f}", against, result)
    row(
        "The same, from `[input]`",
        f"{rates[0]:.0f}",
        f"only starting the submission: {starts:.0f}",
        f"{rates[0] / starts:.2f}×",
    )


def listing(bench: Bench) -> None:
    folder = bench.folder / "library"
    for number in range(10_000):
        metadata = f'title = "Problem {number}"\ntime_limit = "1s"\nmemory_limit = "256MiB"\ntags = ["dp"]\n'
        sum_tests(write(folder / f"problems/{number}", {"problem.toml": metadata}) / "tests", 2)
    floor = Command(["find", ".", "-name", "problem.toml", "-exec", "cat", "{}", "+"], folder)
    ours, bare = medians(7, bench.ours(folder, "list"), floor)
    ratio_row("`list` on 10,000 problems", ours, "`find` and `cat`", bare)


def built_in(bench: Bench) -> None:
    folder = write(bench.folder / "built-in", {"problem.toml": "reference = 'builtin:moon-trip'\n"})
    write(folder, {"tests/1.in": bench.ours(folder, "gen", "-p", "moon-trip", "--largest", "--seed", "1").run()[1]})
    bench.ours(folder, "regen").run()
    reference = bench.ours(folder, "--internal-builtin", "Solution", "moon-trip")
    reference.stdin = folder / "tests/1.in"
    ours, bare = medians(21, reference, Command(["wc", "-w"], folder, stdin=reference.stdin, env={"LC_ALL": "C"}))
    ratio_row("The built-in reference, 1000×1000", ours, "`wc -w`", bare)


def accuracy(bench: Bench) -> None:
    for mib, rounds in [(0, 0), (20, 100), (200, 1000)]:
        folder = write(bench.folder / "accuracy", {"tests/1.in": f"{mib} {rounds}\n", "tests/1.out": "done\n"})
        alone = Command([bench.built("busy.c")], folder, stdin=folder / "tests/1.in")
        ours = bench.ours(folder, "test", bench.built("busy.c"), "-p", "tests", "--format", "json")
        turns = []
        for _ in range(9):
            test = json.loads(ours.run()[1])["results"][0]["tests"][0]
            turns.append((test["cpu_ms"] / 1000, test["memory_kib"] / 1024, *alone.by_gnu_time()))
        cpu, memory, their_cpu, their_memory = (statistics.median(figures) for figures in zip(*turns))
        against = f"GNU time: {their_cpu * 1000:.0f} ms, {their_memory:.1f} MiB"
        row("CPU time and memory as reported", f"{cpu * 1000:.0f} ms, {memory:.1f} MiB", against)


def classroom(bench: Bench) -> None:
    folder, source = bench.folder / "class", (PROGRAMS / "sum.c").read_text()
    for problem in range(5):
        tests = sum_tests(write(folder / f"problems/p{problem}", {"problem.toml": ""}) / "tests", 30)
        for student in range(300):
            # No two are the same, and every fifth fails each test.
            own = source.replace("a + b", "a - b") if student % 5 == 0 else source
            write(folder / f"students/s{student}", {f"p{problem}.c": f"{own}// {student} {problem}\n"})
    ours = bench.ours(folder, "class", "students", "--problems", "problems", "--out", "out", "--all", "-j", "2", "-q")
    figures = folder / ".peak"
    seconds = ours.run((shutil.which("time") or "time", "--format", "%M", "--output", figures))[0]
    again, peak = ours.run()[0], float(figures.read_text()) / 1024
    each = 'gcc -O2 -o "$1.exe" "$1" -lm && exec "$0" "$1.exe" "$TESTS"/*.in'
    write(folder, {"sources": "\n".join(str(path) for path in folder.glob("students/*/*.c"))})
    words = ["xargs", "-d", "\n", "-P", "2", "-n", "1", "sh", "-c", each, str(bench.built("spawn.c"))]
    bare = Command([*words], folder, stdin=folder / "sources", env={"TESTS": str(tests)}).run()[0]
    ratio_row("`class`: 300 students, 5 problems, 30 tests", seconds, "building and running alone", bare)
    row("Its memory, compilers included", f"{peak:.0f} MiB", "")
    row("The same again, with nothing changed", show_time(again), "")


def rosters(bench: Bench) -> None:
    """A tenth of each roster hands in nothing, and a tenth under a name that the roster lacks."""
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    commands = []
    for size in [300, 3000]:
        folder = bench.folder / f"roster-{size}"
        sum_tests(write(folder / "sum", {"problem.toml": ""}) / "tests", 1)
        names = [f"{syllables[number % 70]}n {syllables[number // 70]}rov" for number in range(size)]
        write(folder, {"roster.csv": "name\n" + "\n".join(names)})
        for number, name in enumerate(names):
            if number % 10 > 0:
                spelling = f"{name}a" if number % 10 == 1 else "_".join(reversed(name.split()))
                write(folder / "students" / spelling, {"sum.c": (PROGRAMS / "sum.c").read_text()})
        words = ["students", "--problems", "sum", "--out", "out", "--roster", "roster.csv", "-q"]
        commands.append(bench.ours(folder, "class", *words))
    first = [command.run()[0] for command in commands]
    ratio_row("`class`: a roster of 3,000, with one program and one test", first[1], "300", first[0])
    small, large = medians(5, *commands)
    ratio_row("The same again, with nothing changed", large, "300", small)


def languages(bench: Bench) -> None:
    """The submission and the reference are the same program, in each language in turn."""
    java = "var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());"
    sources = {
        "C++": ("g++", "cpp", (PROGRAMS / "sum.cpp").read_text()),
        "Python": ("python3", "py", "print(sum(map(int, input().split())))"),
        "PyPy": ("pypy3", "pypy", "print(sum(map(int, input().split())))"),
        "Java": ("javac", "java", f"public class Main {{ public static void main(String[] args) {{ {java} }} }}"),
        "Kotlin": ("kotlinc", "kt", "fun main() = println(readln().split(' ').sumOf { it.toInt() })"),
        "JavaScript": ("node", "js", "console.log(eval(require('fs').readFileSync(0, 'utf8').replace(' ', '+')))"),
    }
    table = "[input]\nformat = 'A B'\nconstraints = '1 <= A, B <= 1000'\n"
    searches = {}
    for language, (tool, extension, source) in sources.items():
        files = {f"a.{extension}": source, f"b.{extension}": source + "\n"}
        folder = write(
            bench.folder / f"in-{extension}", {**files, "problem.toml": f"reference = 'b.{extension}'\n{table}"}
        )
        if shutil.which(tool):
            searches[language] = bench.ours(folder, "stress", f"a.{extension}", "-j", "2", "--format", "json")

    def rate_of(search: Command) -> float:
        seconds, document = search.run()
        return int(json.loads(document)["rounds"]) / seconds

    turns = [[rate_of(search) for search in searches.values()] for _ in range(4)]
    of_cpp, *others = (statistics.median(rates) for rates in zip(*turns[1:]))
    for language, rate in zip(list(searches)[1:], others):
        row(f"Stress rounds a second in {language}", f"{rate:.0f}", f"in C++: {of_cpp:.0f}", f"{rate / of_cpp:.2f}×")
    peak = max(search.peak_of_descendants() for search in searches.values())
    row("The most memory of all their processes, the grader aside", f"{peak:.0f} MiB", "")


def python_against_oj(bench: Bench) -> None:
    """Both get a generator, a submission and a reference in Python."""
    # oj stops only at a difference, so for oj the generator asks for one after so many rounds.
    generator = """import random, sys
if sys.argv[1] == "count":
    with open("count", "ab") as count:
        if count.write(b".") and count.tell() >= 100:
            sys.exit(print(0, 0))
print(random.randint(1, 1000), random.randint(1, 1000))
"""
    right = "print(sum(map(int, input().split())))\n"
    files = {"gen.py": generator, "a.py": right.replace("))))", "))) or 1)"), "b.py": right}
    folder, python = write(bench.folder / "python-oj", files), sys.executable
    hack = ["--hack-expected", f"{python} b.py", "--hack", f"{python} a.py", f"{python} gen.py count", "1"]
    peer = bench.peer(folder, "oj", "generate-input", "--jobs", "2", *hack)
    if not peer:
        row("Stress rounds a second in Python, from a generator", "", "oj is not installed")
        return
    flags = ["--against", "b.py", "--generator", "gen.py", "-j", "2", "--format", "json"]
    ours = bench.ours(folder, "stress", "a.py", *flags)

    def turn() -> tuple[float, float]:
        shutil.rmtree(folder / "test", ignore_errors=True)
        (folder / "count").write_text("")
        (seconds, document), their_seconds = ours.run(), peer.run()[0]
        return int(json.loads(document)["rounds"]) / seconds, (folder / "count").stat().st_size / their_seconds

    rate, theirs = (statistics.median(rates) for rates in zip(*(turn() for _ in range(3))))
    against = f"`oj generate-input --hack`: {theirs:.0f}"
    row("Stress rounds a second in Python, from a generator", f"{rate:.0f}", against, f"{rate / theirs:.0f}×")
