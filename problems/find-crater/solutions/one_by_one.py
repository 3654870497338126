# Wrong: runs out of questions.
for position in range(1, int(input()) + 1):
    print("?", position, flush=True)
    if input() == "1":
        print("!", position)
        break
