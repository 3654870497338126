// MLE | -m 8 | needs measurements
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
static void touch(volatile char *memory, long mib) {
    for (long at = 0; at < mib << 20; at += 4096) memory[at] = 1;
}
int main(void) {
    touch(malloc(8 << 20), 8);
    puts("3");
}
