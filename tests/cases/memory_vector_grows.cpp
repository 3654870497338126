// MLE | -m 256 | says stopped at
#include <vector>
int main() {
    std::vector<char> all;
    for (int mib = 0; mib < 1024; mib++) all.resize(all.size() + (1 << 20), 1);
    return all[5] - 1;
}
