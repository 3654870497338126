#include "testlib.h"

int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    long long expected = ans.readLong(), got = ouf.readLong();
    if (expected != got) quitf(_wa, "expected %lld, got %lld", expected, got);
    quitf(_ok, "the sum is right");
}
