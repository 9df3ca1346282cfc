package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.launcher.Wait;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.testkit.DatabaseServer;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Repairs that are cut short. An audit trigger on the target shows every committed write. */
class CrashIT {
    private static final int ROWS = 30_000;
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final String[] SETTINGS = {
        "Tables=orders", "Chunk Size=500", "Batch Size=10", "Delete From Target=true", "Target Triggers=Fire"
    };

    @Test
    void threeKillsEndWithEqualTablesExactTotalsAndEachWriteOnce() throws IOException, InterruptedException {
        repairThroughKills(3, 60);
    }

    @Test
    @Tag("slow")
    void twentyKillsEndWithEqualTablesExactTotalsAndEachWriteOnce() throws IOException, InterruptedException {
        repairThroughKills(20, 20);
    }

    private static void repairThroughKills(int kills, int driftEvery) throws IOException, InterruptedException {
        long seed = Long.getLong("tablediff.seed", System.nanoTime());
        System.out.println("Repeat these kills with -Dtablediff.seed=" + seed);
        Random random = new Random(seed);
        int each = ROWS / driftEvery;
        try (Pair pair = Pair.empty(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
            plantDrift(pair, driftEvery);
            RunRequest request = pair.request("compare-and-repair", SETTINGS);
            String runId = "";
            for (int kill = 0; kill < kills; kill++) {
                Run run = new Run(SharedSandbox.server(), request);
                run.prepare();
                // Half of the restarts get no new trigger, so the flow must find its lost work by itself.
                if (kill == 0 || random.nextBoolean()) {
                    run.flow().runOnce(Run.GENERATOR);
                    Wait.until(
                            "the trigger is done", PATIENCE, () -> !run.flow().isRunningOnce(Run.GENERATOR));
                }
                runId = kill == 0 ? Activity.of(run.flow()).liveRun() : runId;
                assertThat(Activity.of(run.flow()).liveRun())
                        .as("the run before kill %d", kill)
                        .isNotEmpty()
                        .isEqualTo(runId);
                run.flow().start(name -> !name.equals(Run.GENERATOR));

                // Each kill falls in its own stretch of the writes, and the last among the deletes, which come last.
                long stretch = 2L * each / (kills - 1);
                long goal = 2L * each * kill / (kills - 1) + 1 + random.nextLong(Math.min(stretch, each / 3));
                Wait.until("the target has " + goal + " writes", PATIENCE, () -> writes(pair.target()) >= goal);
                Thread.sleep(random.nextInt(200));
                SharedSandbox.server().kill();
                System.out.println("Kill " + (kill + 1) + " after " + writes(pair.target()) + " writes");
            }
            assertThat(writes(pair.target())).as("writes at the last kill").isBetween(2L * each, 3L * each - 1);

            Launch.Outcome outcome = pair.run(SETTINGS).repairing().finish();

            assertThat(outcome.summary().path("run").asText()).isEqualTo(runId);
            assertRepairedOnce(pair, outcome, each);
        }
    }

    @Test
    void aRunOutlastsARestartOfBothDatabases() throws IOException {
        assumeTrue(Engine.POSTGRESQL.isAvailable());
        try (DatabaseServer server = DatabaseServer.start(Engine.POSTGRESQL);
                Pair pair = new Pair(server.createDatabase(), server.createDatabase())) {
            int each = ROWS / 100;
            plantDrift(pair, 100);
            Launch launch = pair.run(SETTINGS).repairing();
            launch.start();

            for (int goal : List.of(each / 3, 2 * each + 1)) {
                Wait.until("the target has " + goal + " writes", PATIENCE, () -> writes(pair.target()) >= goal);
                server.restart();
            }

            Launch.Outcome outcome = launch.finish();
            assertThat(outcome.err()).contains("Trying again");
            assertRepairedOnce(pair, outcome, each);
        }
    }

    /** One row in every so many is changed, one is missing and one is extra. The trigger also slows writes down. */
    private static void plantDrift(Pair pair, int every) {
        for (TestDatabase database : List.of(pair.source(), pair.target())) {
            database.execute(
                    "CREATE TABLE orders (id BIGINT PRIMARY KEY, status TEXT, amount DECIMAL(12, 2), note TEXT)",
                    "INSERT INTO orders SELECT n, 'paid', n * 0.25, 'note ' || n FROM generate_series(1, " + ROWS
                            + ") AS n",
                    "ANALYZE orders");
        }
        pair.source().execute("DELETE FROM orders WHERE id % " + every + " = 2");
        pair.target()
                .execute(
                        "UPDATE orders SET amount = 0 WHERE id % " + every + " = 0",
                        "DELETE FROM orders WHERE id % " + every + " = 1",
                        "CREATE TABLE audit (operation TEXT, id BIGINT)",
                        """
                        CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                            INSERT INTO audit VALUES (TG_OP, COALESCE(NEW.id, OLD.id));
                            PERFORM pg_sleep(0.01);
                            RETURN NULL;
                        END $$""",
                        "CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON orders FOR EACH ROW EXECUTE FUNCTION audit()");
    }

    private static void assertRepairedOnce(Pair pair, Launch.Outcome outcome, long each) throws IOException {
        outcome.expect(0, "repaired");
        System.out.println(outcome.out());
        assertThat(outcome.counts("sourceRows", "targetRows", "changed", "sourceOnly", "targetOnly"))
                .containsExactly(ROWS - each, ROWS - each, each, each, each);
        assertThat(Orders.reported(outcome)).hasSize((int) (3 * each)).doesNotHaveDuplicates();
        assertThat(Orders.digest(pair.target(), "TRUE")).isEqualTo(Orders.digest(pair.source(), "TRUE"));
        String count = Long.toString(each);
        assertThat(pair.target()
                        .query("SELECT operation, COUNT(*), COUNT(DISTINCT id) FROM audit GROUP BY 1 ORDER BY 1"))
                .containsExactly(
                        List.of("DELETE", count, count),
                        List.of("INSERT", count, count),
                        List.of("UPDATE", count, count));
    }

    private static long writes(TestDatabase target) {
        return Long.parseLong(
                target.query("SELECT COUNT(*) FROM audit").getFirst().getFirst());
    }
}
