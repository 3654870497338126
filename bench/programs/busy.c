// Reads how many MiB to touch, and how many hundred thousand steps to compute.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long mib, steps;
    if (scanf("%ld %ld", &mib, &steps) != 2) return 1;
    volatile char *memory = malloc(mib << 20);
    for (long at = 0; at < mib << 20; at += 4096) memory[at] = 1;
    unsigned long state = 1;
    for (long step = 0; step < steps * 100000; step++) state = state * state % 1000000007 + step;
    puts(state ? "done" : "zero");
}
