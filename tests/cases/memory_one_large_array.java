// AC | -m 256 -t 5
public class Main {
    public static void main(String[] args) throws Exception {
        int[] table = new int[45_000_000];
        java.util.Arrays.fill(table, 3);
        System.out.println(table[7]);
    }
}
