/** `watching.rs` describes the reports. A warm interpreter passes the variable as a property. */
object GraderHooks {
    private val wanted = Integer.parseInt(System.getProperty("GRADER_WATCH", System.getenv("GRADER_WATCH")))
    private val reached = java.util.BitSet()
    private var steps = 0L
    private var visits = 0

    private fun report(text: String) {
        System.out.print("\u0001$text\u0002")
        System.out.flush()
    }

    fun reach(line: Int) {
        if (wanted < 0 && !reached[line]) {
            reached.set(line)
            report("R$line")
        }
        if (wanted < 0 && ++steps % 100003 == 0L) report("S$line")
    }

    fun point(line: Int, writer: Any?): Boolean {
        if (wanted < 0) return false
        runCatching { (writer as? java.io.Flushable)?.flush() }
        report("P$line")
        return ++visits == wanted
    }

    fun show(name: String, value: Any?) = report("V$name=${shown(value, 0)}")

    private fun shown(value: Any?, depth: Int): String {
        val items: List<Any?> = when {
            value is CharSequence || value is Char -> return "\"${value.toString().take(400).filter { it >= ' ' }}\u0003"
            value == null || value is Number || value is Boolean -> return "$value\u0003"
            depth >= 4 -> return "?\u0003"
            value is Pair<*, *> -> listOf(value.first, value.second)
            value is Map<*, *> -> value.entries.take(401).map { it.key to it.value }
            value is Collection<*> -> value.take(401)
            value.javaClass.isArray ->
                List(minOf(java.lang.reflect.Array.getLength(value), 401)) { java.lang.reflect.Array.get(value, it) }
            else -> return "?\u0003"
        }
        val width = if (depth > 0 || items.firstOrNull()?.javaClass?.isArray == true) 40 else 400
        return items.take(width).joinToString("", "[", if (items.size > width) "~]" else "]") { shown(it, depth + 1) }
    }
}
