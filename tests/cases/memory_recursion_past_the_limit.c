// MLE | -m 64
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
static int deep(int left) {
    volatile char frame[64] = {1};
    return left == 0 ? 3 : deep(left - 1) * frame[0];
}
int main(void) {
    printf("%d\n", deep(10000000));
}
