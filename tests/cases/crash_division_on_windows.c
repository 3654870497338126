// RE | needs Windows | says division by zero
#include <stdio.h>
int main(void) {
    volatile int three = 3, zero = 0;
    printf("%d\n", three / zero);
}
