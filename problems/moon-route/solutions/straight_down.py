# Wrong: goes straight down the cheapest column.
n, m = map(int, input().split())
fuel = [list(map(int, input().split())) for _ in range(n)]
total, column = min((sum(costs), column) for column, costs in enumerate(zip(*fuel), 1))
print(total)
print(*[column] * n)
