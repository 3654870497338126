// MLE | says bad_alloc
#include <cstdio>
char *volatile kept;
int main() {
    kept = new char[1LL << 50];
    std::puts("3");
}
