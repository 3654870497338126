// RE | needs Windows | says 0xC0000005 (invalid memory access)
#include <stdio.h>
int main(void) {
    puts("3");
    fflush(stdout);
    *(volatile int *)16 = 1;
}
