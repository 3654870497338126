// AC
public class Main {
    static int deep(int left) { return left == 0 ? 3 : Math.max(deep(left - 1), 0); }
    public static void main(String[] args) throws Exception {
        System.out.println(deep(100000));
    }
}
