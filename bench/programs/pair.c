// pair SEED [FILE ROUNDS]: two small numbers. It counts its runs in FILE, and after ROUNDS gives two that overflow.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    srand(atoi(argv[1]));
    FILE *count = argc > 3 ? fopen(argv[2], "a") : NULL;
    if (count && fputc('.', count) != EOF && ftell(count) > atol(argv[3])) {
        puts("2000000000 2000000000");
    } else {
        printf("%d %d\n", rand() % 1000 + 1, rand() % 1000 + 1);
    }
}
