import java.io.*;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Runs Kotlin's compiler again and again in this process. `warm.rs` describes the requests and the replies. */
public final class KotlinHost {
    /** The JVM needs a few builds to compile the compiler's own code. */
    private static final int REHEARSALS = 2;

    /** Takes the end of the command with which `kotlinc` starts Java: `-cp JARS CLASS`, and a build to rehearse. */
    public static void main(String[] words) throws Exception {
        int start = Arrays.asList(words).indexOf("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
        List<URL> jars = new ArrayList<>();
        for (String jar : words[start - 1].split(File.pathSeparator)) {
            jars.add(new File(jar).toURI().toURL());
        }
        ClassLoader loader = new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getSystemClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        Class<?> compiler = loader.loadClass(words[start]);
        PrintStream replies = System.out;
        System.setOut(System.err);
        for (int count = 0; count < REHEARSALS; count++) {
            compile(compiler, Arrays.copyOfRange(words, start + 1, words.length));
        }
        replies.print("ready\n");
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String request; (request = requests.readLine()) != null; ) {
            replies.print(compile(compiler, request.split("\0")) + "\n");
        }
        Runtime.getRuntime().halt(0);
    }

    private static Object compile(Class<?> compiler, String[] args) throws Exception {
        Method exec = compiler.getMethod("exec", PrintStream.class, String[].class);
        try (PrintStream messages = new PrintStream(new FileOutputStream(".messages"))) {
            Object status = exec.invoke(compiler.getConstructor().newInstance(), messages, args);
            return status.getClass().getMethod("getCode").invoke(status);
        }
    }
}
