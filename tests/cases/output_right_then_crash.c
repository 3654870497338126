// RE | says SIGSEGV | needs Unix
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    puts("3");
    fflush(stdout);
    return *(volatile int *)0;
}
