"""A generator. It gets a seed as its argument, and prints one small valid input."""

import random
import sys

random.seed(sys.argv[1])

# Delete the next line, and replace the rest with the problem's own input.
sys.exit("this generator has yet to be filled in")
n = random.randint(1, 5)
print(n)
print(*(random.randint(1, 9) for _ in range(n)))
