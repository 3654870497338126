/** A warm interpreter passes the variables as properties. */
final class GraderHooks {
    static final int mutant = variable("GRADER_MUTANT");
    private static final long PATIENCE = variable("GRADER_PATIENCE") * 1000000L, START = System.nanoTime();
    private static int steps;

    private static int variable(String name) {
        return Integer.parseInt(System.getProperty(name, System.getenv(name)));
    }

    static void tick() {
        if (++steps % 256 == 0 && PATIENCE > 0 && System.nanoTime() - START > PATIENCE) {
            System.exit(93);
        }
    }
}
