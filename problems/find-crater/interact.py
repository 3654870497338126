"""An interactor in the Kattis protocol: interact.py INPUT ANSWER FEEDBACK_DIR/."""

import sys
from pathlib import Path
from typing import NoReturn

AC, WA = 42, 43
MOST_QUESTIONS = 20


def finish(status: int, message: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(message)
    sys.exit(status)


def main() -> None:
    positions, crater = map(int, Path(sys.argv[1]).read_text().split())
    print(positions, flush=True)
    for asked in range(MOST_QUESTIONS + 1):
        try:
            kind, word = sys.stdin.buffer.readline(100).split()
            position = int(word)
        except ValueError:
            finish(WA, "expected `? x` or `! x`")
        if kind == b"!":
            finish(AC if position == crater else WA, f"the crater is at {crater}; {asked} questions were asked")
        if kind != b"?" or not 1 <= position <= positions:
            finish(WA, f"a question is `? x`, with x from 1 to {positions}")
        if asked < MOST_QUESTIONS:
            print(int(crater <= position), flush=True)
    finish(WA, f"more than {MOST_QUESTIONS} questions")


main()
