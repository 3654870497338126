import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Semaphore;
import java.util.jar.JarFile;

/**
 * Runs one Java or Kotlin program again and again in this process. `host.rs` describes the requests and the replies.
 *
 * Each round loads the program's classes anew, which gives them new static fields. In those classes, `System.exit` and
 * the three fields of `FileDescriptor` are made to mean the members of the same names here.
 */
public final class GraderHost {
    public static FileDescriptor in, out, err;

    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            if (!(error instanceof Exit)) {
                super.uncaughtException(thread, error);
            }
        }
    };
    private static final Semaphore ENDED = new Semaphore(0);
    private static final List<Closeable> OPEN_FILES = new ArrayList<>();
    private static int status;

    private static final class Exit extends Error {
        Exit() {
            super(null, null, false, false);
        }
    }

    public static void exit(int code) {
        end(code);
        throw new Exit();
    }

    /** The files are closed at once, so that a `finally` block cannot print what a real exit would have lost. */
    private static synchronized void end(int code) {
        if (OPEN_FILES.isEmpty()) {
            return;
        }
        status = File.separatorChar == '/' ? code & 255 : code;
        for (Closeable file : OPEN_FILES) {
            try {
                file.close();
            } catch (IOException error) {
                Runtime.getRuntime().halt(1);
            }
        }
        OPEN_FILES.clear();
        ENDED.release();
    }

    /** Takes the paths of the three streams, the class path, and the main class unless the jar names it. */
    public static void main(String[] words) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream replies = System.out;
        Classes classes = new Classes(words[3].split(File.pathSeparator));
        String mainClass = words.length > 4 ? words[4] : mainClassOf(words[3]);
        Locale locale = Locale.getDefault();
        replies.print("ready\n");
        for (String request; (request = requests.readLine()) != null; ) {
            String[] parts = request.split("\0", -1);
            int count = Arrays.asList(parts).indexOf("");
            for (String variable : Arrays.copyOf(parts, count)) {
                // Java cannot change its environment.
                System.setProperty(variable.split("=")[0], variable.split("=")[1]);
            }
            String[] args = Arrays.copyOfRange(parts, count + 1, parts.length - 1);
            redirect(words);
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            Method main = classes.newLoader().loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            new Thread(THREADS, () -> run(main, args), "main").start();
            ENDED.acquire();
            for (Thread thread : threads()) {
                thread.join(20);
            }
            replies.print(status + (threads().isEmpty() ? " ready\n" : " spent\n"));
        }
        Runtime.getRuntime().halt(0);
    }

    private static String mainClassOf(String path) throws IOException {
        try (JarFile jar = new JarFile(path)) {
            return jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    private static synchronized void redirect(String[] paths) throws IOException {
        FileInputStream input = new FileInputStream(paths[0]);
        FileOutputStream output = new FileOutputStream(paths[1], true);
        FileOutputStream errors = new FileOutputStream(paths[2], true);
        Collections.addAll(OPEN_FILES, input, output, errors);
        in = input.getFD();
        out = output.getFD();
        err = errors.getFD();
        System.setIn(new BufferedInputStream(input));
        System.setOut(new PrintStream(new BufferedOutputStream(output), true));
        System.setErr(new PrintStream(new BufferedOutputStream(errors), true));
    }

    private static void run(Method main, String[] args) {
        int code = 0;
        try {
            main.invoke(null, (Object) args);
        } catch (Throwable error) {
            THREADS.uncaughtException(
                    Thread.currentThread(), error instanceof InvocationTargetException ? error.getCause() : error);
            code = 1;
        }
        try {
            for (boolean hasWaited = true; hasWaited; ) {
                hasWaited = false;
                for (Thread thread : threads()) {
                    if (thread != Thread.currentThread() && !thread.isDaemon()) {
                        thread.join();
                        hasWaited = true;
                    }
                }
            }
        } catch (InterruptedException error) {
            Runtime.getRuntime().halt(1);
        }
        end(code);
    }

    private static List<Thread> threads() {
        Thread[] all = new Thread[THREADS.activeCount() + 16];
        return Arrays.asList(all).subList(0, THREADS.enumerate(all));
    }

    /** The program's own classes are those of the first entry of its class path, apart from Kotlin's library. */
    private static final class Classes {
        private final URLClassLoader own;
        private final URLClassLoader libraries;
        private final Map<String, Optional<byte[]>> read = new HashMap<>();

        Classes(String[] path) throws IOException {
            URL[] urls = new URL[path.length];
            for (int index = 0; index < path.length; index++) {
                urls[index] = new File(path[index]).toURI().toURL();
            }
            own = new URLClassLoader(new URL[] {urls[0]}, null);
            libraries = new URLClassLoader(urls);
        }

        ClassLoader newLoader() {
            return new ClassLoader(libraries) {
                @Override
                protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                    Class<?> loaded = findLoadedClass(name);
                    byte[] bytes = loaded == null ? bytesOf(name) : null;
                    if (bytes != null) {
                        return defineClass(name, bytes, 0, bytes.length);
                    }
                    return loaded != null ? loaded : libraries.loadClass(name);
                }
            };
        }

        private synchronized byte[] bytesOf(String name) throws ClassNotFoundException {
            if (!read.containsKey(name)) {
                URL file = name.startsWith("kotlin.") ? null : own.findResource(name.replace('.', '/') + ".class");
                try (InputStream stream = file == null ? null : file.openStream()) {
                    read.put(name, stream == null ? Optional.empty() : Optional.of(redirected(allOf(stream))));
                } catch (IOException error) {
                    throw new ClassNotFoundException(name, error);
                }
            }
            return read.get(name).orElse(null);
        }
    }

    private static byte[] allOf(InputStream stream) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        for (int count; (count = stream.read(buffer)) > 0; ) {
            bytes.write(buffer, 0, count);
        }
        return bytes.toByteArray();
    }

    /** Adds this class to a class file's constant pool, and points the references that it takes over at it. */
    private static byte[] redirected(byte[] bytes) throws IOException {
        final int text = 1, classEntry = 7, field = 9, method = 10;
        // The size of an entry, by its tag. A text's is in the entry.
        final int[] sizes = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(8);
        int[] starts = new int[count];
        int end = 10;
        for (int index = 1; index < count; index++) {
            int tag = bytes[end];
            starts[index] = end;
            end += sizes[tag] + (tag == text ? file.getChar(end + 1) : 0);
            // A long or a double takes two places.
            index += sizes[tag] == 9 ? 1 : 0;
        }
        List<String> takenOver = Arrays.asList(
                "java/lang/System.exit",
                "java/io/FileDescriptor.in",
                "java/io/FileDescriptor.out",
                "java/io/FileDescriptor.err");
        for (int start : starts) {
            if (start > 0 && (bytes[start] == field || bytes[start] == method)) {
                String owner = nameIn(file, starts, file.getChar(start + 1));
                if (takenOver.contains(owner + "." + nameIn(file, starts, file.getChar(start + 3)))) {
                    file.putChar(start + 1, (char) (count + 1));
                }
            }
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(result);
        writer.write(bytes, 0, end);
        writer.writeByte(text);
        writer.writeUTF("GraderHost");
        writer.writeByte(classEntry);
        writer.writeChar(count);
        writer.write(bytes, end, bytes.length - end);
        return result.toByteArray();
    }

    /** The entry of a class, like that of a member's name and type, starts with the index of its name. */
    private static String nameIn(ByteBuffer file, int[] starts, int entry) {
        int start = starts[file.getChar(starts[entry] + 1)];
        return new String(file.array(), start + 3, file.getChar(start + 1), StandardCharsets.UTF_8);
    }
}
