#!/usr/bin/env python3
"""Measures the grader beside the floor, and beside those of its peers that are installed. Prints a Markdown table."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from building import cpp_edits, kotlin_edits, mutants, pragma_edits, testlib_edits, watched_edits
from comparing import large_outputs
from measure import Bench
from running import (
    accuracy,
    built_in,
    classroom,
    languages,
    listing,
    python_against_oj,
    rosters,
    stress,
    tiny_tests,
    unchanged,
)
from searching import held_out_bugs, tuning_bugs

PARTS = [
    tiny_tests,
    large_outputs,
    cpp_edits,
    pragma_edits,
    mutants,
    testlib_edits,
    kotlin_edits,
    watched_edits,
    unchanged,
    stress,
    languages,
    python_against_oj,
    tuning_bugs,
    held_out_bugs,
    listing,
    built_in,
    accuracy,
    classroom,
    rosters,
]


def main() -> None:
    names = [part.__name__ for part in PARTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=names, help="one part; repeatable")
    parser.add_argument("--grader", type=Path, help="measure this executable, and not a release build of this checkout")
    args = parser.parse_args()
    checkout = Path(__file__).resolve().parent.parent
    if not args.grader:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=checkout, check=True)
    grader = args.grader or checkout / os.environ.get("CARGO_TARGET_DIR", "target") / "release/grader"

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(GRADER_CACHE_DIR=f"{folder}/cache", XDG_CONFIG_HOME=f"{folder}/config")
        print("| Work | grader | Against | Result |\n|---|---|---|---|")
        for part in PARTS:
            # The search was adjusted to the tuning bugs, so they are for working on it, and give no figure.
            if part.__name__ in args.only if args.only else part is not tuning_bugs:
                part(Bench(grader.resolve(), Path(folder)))


if __name__ == "__main__":
    main()
