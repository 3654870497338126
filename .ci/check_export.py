"""Exports problems, and checks that problemtools and the grader judge each package as the original.

Usage: check_export.py GRADER VERIFYPROBLEM PROBLEM...
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# problemtools asks for one exact version of each of these languages.
LANGUAGES = """\
java:
    compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'
kotlin:
    compile: 'kotlinc -d {path}/ -- {files}'
"""
# A package gives Java and Kotlin no extra time, and on a slow machine they would need some.
TIME_LIMIT = "2.5"
# The check of the statement is left out, because it needs a whole TeX installation.
PARTS = ["config", "data", "graders", "submissions", "validators"]


def run(*words: str | Path) -> str:
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}\nThis failed: {' '.join(map(str, words))}")
    return done.stdout


def results_of(grader: str, problem: Path) -> dict[str, tuple[str, float]]:
    document: dict[str, Any] = json.loads(run(grader, "run", problem, "--format", "json"))
    return {it["submission"]: (it["verdict"], it["score"]) for it in document["results"]}


def check(grader: str, verifyproblem: str, problem: Path, package: Path) -> None:
    options = ["--to", "kattis", "--time-limit", TIME_LIMIT, "--format", "json"]
    written = json.loads(run(grader, "export", problem, "--out", package, *options))
    report = run(verifyproblem, package, "-p", *PARTS)
    original, read_back = results_of(grader, problem), results_of(grader, package)
    for solution in written["package"]["solutions"]:
        verdict, score = original[solution["name"]]
        name = solution["path"].removeprefix("submissions/")
        found = re.search(rf"{re.escape(name)} .* OK: (\w+)(?: \(([\d.]+)\))?", report)
        # To problemtools, a solution that earns any points is accepted.
        agrees = found is not None and (float(found[2]) == score if found[2] else found[1] == verdict)
        if not agrees or read_back[solution["path"]] != (verdict, score):
            sys.exit(f"{report}\n{name} gets {verdict} and {score} points, and in the package {read_back}")
    print(f"{problem.name}: {len(written['package']['solutions'])} solutions agree")


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problemtools").mkdir()
        Path(folder, "problemtools", "languages.yaml").write_text(LANGUAGES)
        os.environ["XDG_CONFIG_HOME"] = folder
        for problem in map(Path, sys.argv[3:]):
            check(sys.argv[1], sys.argv[2], problem, Path(folder, problem.name.replace("-", "")))


main()
