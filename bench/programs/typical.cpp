// Adds two numbers the long way, with the containers that a contest solution has.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    vector<long long> numbers(2);
    for (auto &number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    map<long long, int> counts;
    for (auto number : numbers) counts[number]++;
    long long sum = 0;
    for (auto [number, count] : counts) sum += number * count;
    cout << sum << '\n';
}
