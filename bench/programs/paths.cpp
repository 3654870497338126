// The length of the shortest path from the first vertex to the last, and how many vertices can be reached.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, long long>>> edges(n + 1);
    for (int i = 0; i < m; i++) {
        int u, v;
        long long w;
        cin >> u >> v >> w;
        edges[u].push_back({v, w});
        edges[v].push_back({u, w});
    }
    vector<long long> distance(n + 1, -1);
    priority_queue<pair<long long, int>> queue;
    queue.push({0, 1});
    int reached = 0;
    while (!queue.empty()) {
        auto [negated, u] = queue.top();
        queue.pop();
        if (distance[u] >= 0) continue;
        distance[u] = -negated;
        reached += 1;
        for (auto [v, w] : edges[u]) {
            if (distance[v] < 0) queue.push({negated - w, v});
        }
    }
    long long farthest = 0;
    for (int v = 1; v <= n; v++) farthest = max(farthest, distance[v]);
    cout << distance[n] << ' ' << reached << ' ' << farthest << '\n';
}
