package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import io.tablediff.launcher.Wait;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A repair of the table "orders" that lasts long enough to be cut short. */
record SlowRepair(Pair pair, List<String> drifted) implements AutoCloseable {
    static final String[] SETTINGS = {
        "Tables=orders", "Chunk Size=1000", "Delete From Target=true", "Max Rows Per Second=4000"
    };
    private static final Orders ORDERS = new Orders(50_000);

    static SlowRepair create() {
        Pair pair = Pair.empty(Engine.POSTGRESQL, Engine.POSTGRESQL);
        ORDERS.fillWithDrift(pair);
        return new SlowRepair(pair, Orders.digest(pair.target(), "TRUE"));
    }

    Launch launch() throws IOException {
        return pair.run(SETTINGS).repairing();
    }

    /**
     * The update guard and the second look hold the writes back, and then all are done within a second. Without them the
     * writes are spread over the run, which leaves room for a stop that takes a second itself.
     */
    Launch launchWritingEarly() throws IOException {
        String[] unheld = {"Assume Idle Target=true", "Max Update Percent=100"};
        return pair.run(ObjectArrays.concat(SETTINGS, unheld, String.class)).repairing();
    }

    /** Starts the call, and returns once it has written some rows. */
    Process startAndAwaitWrites(Launch launch) throws IOException {
        Process process = launch.start();
        awaitWrites();
        return process;
    }

    void awaitWrites() throws IOException {
        Wait.until(
                "some missing rows are back",
                Duration.ofMinutes(5),
                () -> pair.target()
                                .query("SELECT id FROM orders WHERE id % 997 = 500")
                                .size()
                        >= 5);
    }

    /** The rows that have been inserted, updated or deleted so far. */
    int written() {
        int wrong = pair.target()
                .query("SELECT id FROM orders WHERE id < 0 OR id % 997 = 0 AND amount <> MOD(id, 9973) * 0.25")
                .size();
        int back = pair.target()
                .query("SELECT id FROM orders WHERE id % 997 = 500")
                .size();
        return back
                + (int) ORDERS.planted().stream()
                        .filter(row -> !row.startsWith("sourceOnly"))
                        .count()
                - wrong;
    }

    void assertUnfinished() {
        assertThat(written()).as("written rows").isBetween(1, ORDERS.planted().size() - 1);
    }

    /** The run went on where it was, and accounts for every row, also those from before. */
    void assertResumed(Launch.Outcome outcome) throws IOException {
        assertRepaired(outcome);
        assertThat(outcome.summary().path("resumedChunks").asInt())
                .as(outcome.printed())
                .isPositive();
    }

    void assertRepaired(Launch.Outcome outcome) throws IOException {
        outcome.expect(0, "repaired");
        assertThat(outcome.counts("changed", "sourceOnly", "targetOnly"))
                .containsExactly(50L, 50L, (long) Orders.EXTRA_ROWS);
        assertThat(Orders.reported(outcome)).containsExactlyInAnyOrderElementsOf(ORDERS.planted());
        assertThat(Orders.digest(pair.target(), "TRUE")).isEqualTo(Orders.digest(pair.source(), "TRUE"));
    }

    void assertUndoneBy(Launch undo) throws IOException {
        Launch.Outcome outcome = undo.finish();
        assertThat(outcome.exitCode()).as(outcome.printed()).isZero();
        assertThat(Orders.digest(pair.target(), "TRUE")).isEqualTo(drifted);
    }

    /** Runs the last line that a call printed. */
    void assertUndoneAsAdvised(Launch.Outcome outcome) throws IOException {
        SharedSandbox.server();
        assertUndoneBy(Launch.shell(outcome.lastLines(1).getFirst()).withAccounts(pair));
    }

    @Override
    public void close() {
        pair.close();
    }
}
