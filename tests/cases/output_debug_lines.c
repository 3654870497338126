// AC | -t 5
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    static char block[1 << 16];
    for (int count = 0; count < 1200; count++) fwrite(block, 1, sizeof block, stderr);
    puts("3");
}
