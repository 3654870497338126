# Tries every route, which is enough for the small group only.
n, m = map(int, input().split())
fuel = [list(map(int, input().split())) for _ in range(n)]


def onward(row: int, column: int, last: int) -> tuple:
    moves = [move for move in (-1, 0, 1) if move != last and 0 <= column + move < m and row + 1 < n]
    total, route = min((onward(row + 1, column + move, move) for move in moves), default=(0, []))
    return total + fuel[row][column], [column + 1] + route


total, route = min(onward(0, column, 2) for column in range(m))
print(total)
print(*route)
