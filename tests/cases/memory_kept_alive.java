// MLE | -m 64 -t 5
public class Main {
    public static void main(String[] args) throws Exception {
        byte[][] all = new byte[1024][];
        for (int mib = 0; mib < 1024; mib++) all[mib] = new byte[1 << 20];
        System.out.println(all.length);
    }
}
