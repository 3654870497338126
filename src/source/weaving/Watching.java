/** `watching.rs` describes the reports. A warm interpreter passes the variable as a property. */
final class GraderHooks {
    private static final int WANTED = Integer.parseInt(System.getProperty("GRADER_WATCH", System.getenv("GRADER_WATCH")));
    private static final java.util.BitSet REACHED = new java.util.BitSet();
    private static long steps, visits;

    private static void report(String kind, Object text) {
        System.out.print(new StringBuilder("\1").append(kind).append(text).append('\2'));
        System.out.flush();
    }

    static void reach(int line) {
        if (WANTED < 0 && !REACHED.get(line)) {
            REACHED.set(line);
            report("R", line);
        }
        if (WANTED < 0 && ++steps % 100003 == 0) {
            report("S", line);
        }
    }

    static boolean point(int line, Object writer) {
        if (WANTED < 0) {
            return false;
        } else if (writer instanceof java.io.Flushable) {
            try {
                ((java.io.Flushable) writer).flush();
            } catch (java.io.IOException closed) {
                // Closing it has written all that it held.
            }
        }
        report("P", line);
        return ++visits == WANTED;
    }

    static void show(String name, Object value) {
        report("V", put(new StringBuilder(name).append('='), value, 0));
    }

    private static StringBuilder put(StringBuilder text, Object value, int depth) {
        java.util.List<Object> items = new java.util.ArrayList<>();
        if (value instanceof CharSequence || value instanceof Character) {
            return text.append('"').append(value.toString().replaceAll("(?s)(?<=.{400}).*", "").replaceAll("\\p{Cntrl}", " ")).append('\3');
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            return text.append(value).append('\3');
        } else if (value instanceof java.util.Map.Entry) {
            items.add(((java.util.Map.Entry<?, ?>) value).getKey());
            items.add(((java.util.Map.Entry<?, ?>) value).getValue());
        } else if (depth < 4 && value instanceof java.util.Map) {
            return put(text, ((java.util.Map<?, ?>) value).entrySet(), depth);
        } else if (depth < 4 && value instanceof java.util.Collection) {
            ((java.util.Collection<?>) value).stream().limit(401).forEach(items::add);
        } else if (depth < 4 && value.getClass().isArray()) {
            for (int index = 0; index < java.lang.reflect.Array.getLength(value) && index <= 400; index++) {
                items.add(java.lang.reflect.Array.get(value, index));
            }
        } else {
            return text.append("?\3");
        }
        int width = depth > 0 || value.getClass().getName().startsWith("[[") ? 40 : 400;
        text.append('[');
        items.stream().limit(width).forEach(item -> put(text, item, depth + 1));
        return text.append(items.size() > width ? "~]" : "]");
    }
}
