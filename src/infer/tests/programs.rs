use super::*;

/// Either number could count the rows, and either the values in a row.
const SQUARE: &str = "2 2\n15 26\n37 48\n";

pub const SOURCES: [(&str, &str); 9] = [
    (
        "c",
        r#"int g[50][50]; int main() { int w, h; scanf("%d %d", &w, &h);
        for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) scanf("%d", &g[y][x]); }"#,
    ),
    (
        "cpp",
        "#define rep(i, n) for (int i = 0; i < (n); ++i)
        void solve() { int w, h; std::cin >> w >> h; vector<vector<int>> g(h, vector<int>(w));
        rep(y, h) rep(x, w) cin >> g[y][x]; }
        int main() { int t = 1; while (t--) solve(); }",
    ),
    (
        "cpp",
        "int rd() { int x = 0, c; while ((c = getchar()) > 32) x = x * 10 + c - 48; return x; }
        int g[50][50]; int main() { int w = rd(), h = rd();
        for (int y = 1; y <= h; y++) for (int x = 1; x <= w; x++) g[y][x] = rd(); }",
    ),
    (
        "py",
        "import sys\ninput = sys.stdin.readline\nw, h = map(int, input().split())
g = [list(map(int, input().split())) for _ in range(h)]\n",
    ),
    (
        "java",
        "class Main { public static void main(String[] args) { Scanner in = new Scanner(System.in);
        int w = in.nextInt(), h = in.nextInt(); int[][] g = new int[h][w];
        for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) g[y][x] = in.nextInt(); } }",
    ),
    (
        "java",
        "class Main { public static void main(String[] args) throws IOException {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer st = new StringTokenizer(br.readLine());
        int w = Integer.parseInt(st.nextToken()); int h = Integer.parseInt(st.nextToken());
        for (int y = 0; y < h; y++) { st = new StringTokenizer(br.readLine());
        for (int x = 0; x < w; x++) g[y][x] = Integer.parseInt(st.nextToken()); } } }",
    ),
    (
        "kt",
        "fun main() {\n val (w, h) = readln().split(\" \").map { it.toInt() }
        val g = Array(h) { readln().split(\" \").map { it.toInt() } }\n}\n",
    ),
    (
        "kt",
        "fun main() = with(Scanner(System.`in`)) {\n val w = nextInt()\n val h = nextInt()
        for (y in 0 until h) {\n for (x in 1..w) {\n g[y][x] = nextInt()\n }\n }\n}\n",
    ),
    (
        "kt",
        "fun ints() = readln().split(\" \").map(String::toInt)
        fun main() {\n val (w, h) = ints()\n val g = (1..h).map { ints() }\n}\n",
    ),
];

#[test]
fn a_program_in_any_language_says_what_counts_what() {
    assert_eq!(evidence(&[SQUARE]).likely().layout(), "N M / repeat N { A[M] }");
    let layouts =
        SOURCES.map(|(language, source)| evidence(&[SQUARE]).with_program(language, source).likely().layout());
    assert_eq!(layouts, ["w h / repeat h { g[w] }"; SOURCES.len()]);
}

#[test]
fn kinds_of_query_that_share_their_names_get_ranges_of_their_own() {
    let source = "n, q = map(int, input().split())\nfor _ in range(q):\n  t, b, c = map(int, input().split())\n  \
        if t == 1: a[b - 1] = c\n  else: print(sum(a[b - 1:c]))";
    let text = "The first line has n and q. Each of the next q lines has t, b and c (1 ≤ b ≤ n). If t is 2, b ≤ c ≤ n.";
    let mut evidence =
        evidence(&["5 4\n1 3 60\n2 2 5\n1 5 2\n2 3 5\n"]).with_program("py", source).with_statement(text);
    let inference = evidence.infer(&[Boldness::Likely]).ok().unwrap();
    let table = &inference.tables[0];
    assert!(table.accepts("3 1\n1 2 50\n") && !table.accepts("3 1\n2 2 4\n"), "{}", table.to_toml());
    assert!(inference.contradictions.is_empty());
}
