// RE | says ArrayIndexOutOfBoundsException
public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(args[3]);
    }
}
