// AC | needs Unix
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    int a, b;
    if (fscanf(fopen("/dev/stdin", "r"), "%d %d", &a, &b) != 2) return 1;
    fputs("note", fopen("/dev/stderr", "w"));
    fputs("note", fopen("/dev/null", "w"));
    fprintf(fopen("/dev/stdout", "w"), "%d\n", a + b);
}
