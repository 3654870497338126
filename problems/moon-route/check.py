"""A checker in the testlib protocol: check.py INPUT OUTPUT ANSWER."""

import sys
from pathlib import Path
from typing import NoReturn

AC, WA, JUDGE_ERROR, PARTIAL = 0, 1, 3, 7


def finish(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


def numbers(path: str) -> list[int]:
    return [int(word) for word in Path(path).read_bytes().split()]


def main() -> None:
    rows, columns, *fuel = numbers(sys.argv[1])
    least = numbers(sys.argv[3])[0]
    try:
        total, *route = numbers(sys.argv[2])
    except ValueError:
        finish(WA, "the output must be whole numbers")
    if not route:
        finish(*((PARTIAL, "points 0.5 the route is missing") if total == least else (WA, f"the least is {least}")))
    if len(route) != rows or not all(1 <= column <= columns for column in route):
        finish(WA, f"a route is {rows} columns, each from 1 to {columns}")
    moves = [after - before for before, after in zip(route, route[1:])]
    for index, move in enumerate(moves):
        if abs(move) > 1 or (index > 0 and move == moves[index - 1]):
            finish(WA, f"the move into row {index + 2} is not allowed")
    cost = sum(fuel[row * columns + column - 1] for row, column in enumerate(route))
    if cost != total:
        finish(WA, f"the route takes {cost}, not {total}")
    if cost != least:
        finish(WA if cost > least else JUDGE_ERROR, f"the route takes {cost}, and the answer's takes {least}")
    finish(AC, "a cheapest route")


main()
