package io.tablediff.compare;

import io.tablediff.diff.Difference;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Pairs the rows of two sides, in whatever order they come. Rows wait in memory for their partner; when too many wait,
 * they are spread over files by key, and each file is matched in turn.
 */
final class RowMatcher implements AutoCloseable {
    private static final long WAITING_BYTES = 24 << 20;
    private static final int ENTRY_BYTES = 160;

    private final TableMatch match;
    private final Consumer<Difference> differing;
    private final long memoryBytes;
    private final int depth;
    private final Map<Row, Difference> waiting = new LinkedHashMap<>();
    private final HashedFiles files;
    private long waitingBytes;

    /** Changed rows and repeated keys reach the consumer as they are found, one-sided rows only in {@link #finish}. */
    RowMatcher(TableMatch match, Consumer<Difference> differing) {
        this(match, differing, WAITING_BYTES, 0);
    }

    RowMatcher(TableMatch match, Consumer<Difference> differing, long memoryBytes, int depth) {
        this.match = match;
        this.differing = differing;
        this.memoryBytes = memoryBytes;
        this.depth = depth;
        this.files = new HashedFiles(depth);
    }

    void add(Difference seen) {
        Row identity = seen.identity(match);
        Difference earlier = waiting.remove(identity);
        Difference both = earlier == null ? seen : earlier.plus(seen);
        waitingBytes -= earlier == null ? 0 : ENTRY_BYTES + earlier.bytes();
        if (match.keyed() && earlier != null) {
            report(both);
            return;
        }
        waiting.put(identity, both);
        waitingBytes += ENTRY_BYTES + both.bytes();
        // A few rows may always wait, or rows larger than the budget would never meet.
        if (waitingBytes > memoryBytes && waiting.size() > 1) {
            spill();
        }
    }

    /** Whether a row of the other side waits in memory for this one. */
    boolean awaits(Side side, Row row) {
        Difference earlier = waiting.isEmpty() ? null : waiting.get(match.identity(side, row));
        return earlier != null && earlier.copies(side) < earlier.copies(side.other());
    }

    /** Whether some rows wait on disk, where {@link #awaits} does not see them. */
    boolean hasSpilled() {
        return !files.isEmpty();
    }

    void finish() {
        if (files.isEmpty()) {
            waiting.values().forEach(this::report);
            return;
        }
        spill();
        for (RowFile file : files.all()) {
            try (RowMatcher part = new RowMatcher(match, differing, memoryBytes, depth + 1)) {
                file.forEach(part::add);
                part.finish();
            }
        }
    }

    @Override
    public void close() {
        files.close();
    }

    private void report(Difference row) {
        if (row.differs(match)) {
            differing.accept(row);
        }
    }

    private void spill() {
        waiting.forEach(files::add);
        waiting.clear();
        waitingBytes = 0;
    }
}
