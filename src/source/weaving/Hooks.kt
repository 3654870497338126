/** A warm interpreter passes the variables as properties. */
object GraderHooks {
    @JvmField val mutant = variable("GRADER_MUTANT")
    private val patience = variable("GRADER_PATIENCE") * 1000000L
    private val start = System.nanoTime()
    private var steps = 0

    private fun variable(name: String): Int = Integer.parseInt(System.getProperty(name, System.getenv(name)))

    fun tick() {
        if (++steps % 256 == 0 && patience > 0 && System.nanoTime() - start > patience) {
            System.exit(93)
        }
    }
}
