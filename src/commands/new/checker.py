"""A checker, for a problem with several right answers. It is run as `checker.py INPUT OUTPUT ANSWER`."""

import sys
from pathlib import Path
from typing import NoReturn


def wrong(reason: str) -> NoReturn:
    print("wrong answer", reason, file=sys.stderr)
    sys.exit(1)


def broken(reason: str) -> NoReturn:
    """Reports a mistake in the test or in this checker, for which the solution is not to blame."""
    print(reason, file=sys.stderr)
    sys.exit(3)


class Tokens:
    """Reads a file token by token. If the solution's output is cut short or is not a number, that is a WA."""

    def __init__(self, path: str, name: str) -> None:
        self.tokens = Path(path).read_text(errors="replace").split()[::-1]
        self.name = name
        self.fail = wrong if name == "the output" else broken

    def has_more(self) -> bool:
        return bool(self.tokens)

    def word(self) -> str:
        return self.tokens.pop() if self.tokens else self.fail(f"{self.name} ends too early")

    def integer(self, low: int = -(10**30), high: int = 10**30) -> int:
        word = self.word()
        try:
            value = int(word)
        except ValueError:
            self.fail(f"{self.name} has {word[:40]} where an integer should be")
        return value if low <= value <= high else self.fail(f"{self.name} has {value}, outside {low}..{high}")


def check(test: Tokens, output: Tokens, answer: Tokens) -> None:
    # Replace this comparison with the problem's own rules. For "print two positive numbers that add up to n":
    #
    #     n = test.integer()
    #     a, b = output.integer(1, n), output.integer(1, n)
    #     if a + b != n:
    #         wrong(f"{a} + {b} is not {n}")
    while answer.has_more():
        expected, got = answer.word(), output.word()
        if got != expected:
            wrong(f"expected {expected}, got {got}")


printed = Tokens(sys.argv[2], "the output")
check(Tokens(sys.argv[1], "the input"), printed, Tokens(sys.argv[3], "the answer"))
if printed.has_more():
    wrong("the output goes on after its end")
