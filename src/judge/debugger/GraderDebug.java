import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.lang.reflect.Method;

/** Takes a file and the name of a class, and runs that class with the file as its input. */
public final class GraderDebug {
    public static void main(String[] words) throws Exception {
        System.setIn(new BufferedInputStream(new FileInputStream(words[0])));
        Method main = Class.forName(words[1]).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) new String[0]);
    }
}
