// MLE | says bad_alloc
#include <cstdio>
char *volatile kept;
int main() {
    kept = new char[1L << 50];
    std::puts("3");
}
