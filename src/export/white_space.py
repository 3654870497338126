#!/usr/bin/env python3
"""An input validator that refuses stray white space at the end of a line or of the input. `grader export` wrote it."""

import sys

VALID, INVALID = 42, 43

text = sys.stdin.buffer.read()
if not text.endswith(b"\n") or text.endswith(b"\n\n") or any(part in text for part in (b" \n", b"\t\n", b"\r")):
    print("each line must end in one LF with no space before it, and the last must not be empty", file=sys.stderr)
    sys.exit(INVALID)
sys.exit(VALID)
