// AC
package week1;

public class Sum {
    public static void main(String[] args) {
        System.out.println("삼삼삼".length());
    }
}
