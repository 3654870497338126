# Keeps only the (left foot, right foot) stances that can be reached after each step.
def effort(start: int, pad: int) -> int:
    if start == 0:
        return 2
    return (1, 3, 4, 3)[abs(start - pad)]


def main() -> None:
    least = {(0, 0): 0}
    for pad in map(int, input().split()[:-1]):
        after = {}
        for (left, right), total in least.items():
            for stance, start in ((pad, right), left), ((left, pad), right):
                cost = total + effort(start, pad)
                if stance[0] != stance[1] and cost < after.get(stance, cost + 1):
                    after[stance] = cost
        least = after
    print(min(least.values()))


main()
