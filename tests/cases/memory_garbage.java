// AC | -m 128 -t 10
public class Main {
    public static void main(String[] args) throws Exception {
        int[][] recent = new int[4000][];
        for (int round = 0; round < 300000; round++) recent[round % 4000] = new int[1000];
        System.out.println(3);
    }
}
