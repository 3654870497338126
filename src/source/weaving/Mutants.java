/** A warm interpreter passes the variables as properties. */
final class GraderHooks {
    static final int mutant = variable("GRADER_MUTANT");
    private static final long PATIENCE = variable("GRADER_PATIENCE") * 1000000L;
    private static long steps, start;

    private static int variable(String name) {
        return Integer.parseInt(System.getProperty(name, System.getenv(name)));
    }

    static void tick() {
        // The clock starts late, so that loading the libraries does not count.
        if (++steps == 256) {
            start = System.nanoTime();
        } else if (steps % 256 == 0 && PATIENCE > 0 && System.nanoTime() - start > PATIENCE) {
            System.exit(93);
        }
    }
}
