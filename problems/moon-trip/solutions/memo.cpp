// Recursion over (row, column, direction), with each state worked out once.
#include <algorithm>
#include <iostream>

const int IMPOSSIBLE = 1000000000;
int n, m, fuel[1000][1000], memo[1000][1000][3];

// The least fuel from this cell on, having entered it by `last`: 0 left, 1 straight, 2 right.
int onward(int last, int row, int column) {
    if (column < 0 || column >= m) return IMPOSSIBLE;
    if (row == n - 1) return fuel[row][column];
    int &known = memo[row][column][last];
    if (known == 0) {
        int best = IMPOSSIBLE;
        for (int move = 0; move < 3; move++)
            if (move != last) best = std::min(best, onward(move, row + 1, column + move - 1));
        known = best + fuel[row][column];
    }
    return known;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin >> n >> m;
    for (int row = 0; row < n; row++)
        for (int column = 0; column < m; column++) std::cin >> fuel[row][column];
    int best = IMPOSSIBLE;
    for (int column = 0; column < m; column++)
        for (int last = 0; last < 3; last++) best = std::min(best, onward(last, 0, column));
    std::cout << best << '\n';
}
