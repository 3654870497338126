import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

// Fills the (direction, row, column) table from the top row down.
public class BottomUp {
    static final int IMPOSSIBLE = 1_000_000_000;

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer line = new StringTokenizer(in.readLine());
        int n = Integer.parseInt(line.nextToken());
        int m = Integer.parseInt(line.nextToken());
        int[][][] least = new int[3][n][m];
        for (int row = 0; row < n; row++) {
            line = new StringTokenizer(in.readLine());
            for (int column = 0; column < m; column++) {
                int fuel = Integer.parseInt(line.nextToken());
                for (int direction = 0; direction < 3; direction++) {
                    int from = column + direction - 1;
                    if (from < 0 || from >= m) {
                        least[direction][row][column] = IMPOSSIBLE;
                    } else if (row == 0) {
                        least[direction][row][column] = fuel;
                    } else {
                        int one = least[(direction + 1) % 3][row - 1][from];
                        int other = least[(direction + 2) % 3][row - 1][from];
                        least[direction][row][column] = Math.min(one, other) + fuel;
                    }
                }
            }
        }
        int best = IMPOSSIBLE;
        for (int[][] table : least) {
            for (int total : table[n - 1]) {
                best = Math.min(best, total);
            }
        }
        System.out.println(best);
    }
}
