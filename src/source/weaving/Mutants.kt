/** A warm interpreter passes the variables as properties. */
object GraderHooks {
    @JvmField val mutant = variable("GRADER_MUTANT")
    private val patience = variable("GRADER_PATIENCE") * 1000000L
    private var start = 0L
    private var steps = 0L

    private fun variable(name: String): Int = Integer.parseInt(System.getProperty(name, System.getenv(name)))

    fun tick() {
        // The clock starts late, so that loading the libraries does not count.
        if (++steps == 256L) {
            start = System.nanoTime()
        } else if (steps % 256 == 0L && patience > 0 && System.nanoTime() - start > patience) {
            System.exit(93)
        }
    }
}
