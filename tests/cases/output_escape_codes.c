// WA | says got \x1b[2J\xff
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    puts("\033[2J\xff");
}
