"""An interactor, which plays the judge. Its first argument is the test's input, which the solution never sees."""

import sys
from pathlib import Path
from typing import NoReturn


def wrong(reason: str) -> NoReturn:
    print("wrong answer", reason, file=sys.stderr)
    sys.exit(1)


def send(*values: object) -> None:
    print(*values, flush=True)


def receive() -> list[str]:
    """Returns the words of the solution's next line that is not blank."""
    while line := sys.stdin.buffer.readline():
        if words := line.decode(errors="replace").split():
            return words
    wrong("the solution ended before the dialogue did")


def integer(word: str, low: int, high: int) -> int:
    try:
        value = int(word)
    except ValueError:
        wrong(f"{word[:40]} is not an integer")
    return value if low <= value <= high else wrong(f"{value} is outside {low}..{high}")


def interact(test: list[str]) -> None:
    # Replace this game with the problem's own. The test holds n and a secret number from 1 to n. The solution is told
    # n. It may ask "? x" up to 30 times, to learn whether the secret is at most x, and ends with "! secret".
    n, secret = int(test[0]), int(test[1])
    send(n)
    for _ in range(30 + 1):
        words = receive()
        if len(words) != 2 or words[0] not in ("?", "!"):
            wrong("expected `? x` or `! x`")
        x = integer(words[1], 1, n)
        if words[0] == "!":
            if x != secret:
                wrong(f"the secret is {secret}, not {x}")
            return
        send("YES" if secret <= x else "NO")
    wrong("too many questions")


interact(Path(sys.argv[1]).read_text().split())
