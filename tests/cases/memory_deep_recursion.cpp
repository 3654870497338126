// AC
#include <cstdio>
static int deep(int left) {
    volatile char frame[64] = {1};
    return left == 0 ? 3 : deep(left - 1) * frame[0];
}
int main() { std::printf("%d\n", deep(1000000)); }
