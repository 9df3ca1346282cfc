package io.tablediff.compare;

import com.google.common.collect.Iterables;
import io.tablediff.diff.Difference;
import io.tablediff.model.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Keeps the last row for each identity. When there are too many for memory, they are spread over files by identity. */
public final class DistinctRows implements AutoCloseable {

    private final UnaryOperator<Row> identity;
    private final long memoryBytes;
    private final int depth;
    private final Map<Row, Row> held = new LinkedHashMap<>();
    private final HashedFiles files;
    private long heldBytes;

    public DistinctRows(UnaryOperator<Row> identity, long memoryBytes) {
        this(identity, memoryBytes, 0);
    }

    private DistinctRows(UnaryOperator<Row> identity, long memoryBytes, int depth) {
        this.identity = identity;
        this.memoryBytes = memoryBytes;
        this.depth = depth;
        this.files = new HashedFiles(depth);
    }

    public void add(Row row) {
        heldBytes += held.put(identity.apply(row), row) == null ? 2 * row.bytes() : 0;
        if (heldBytes > memoryBytes && held.size() > 1) {
            spill();
        }
    }

    public void inBatches(int size, Consumer<List<Row>> consumer) {
        if (files.isEmpty()) {
            Iterables.partition(held.values(), size).forEach(consumer);
            return;
        }
        spill();
        for (RowFile file : files.all()) {
            try (DistinctRows part = new DistinctRows(identity, memoryBytes, depth + 1)) {
                file.forEach(row -> part.add(row.leadingRow()));
                part.inBatches(size, consumer);
            }
        }
    }

    @Override
    public void close() {
        files.close();
    }

    private void spill() {
        held.forEach((key, row) -> files.add(key, Difference.of(row, null)));
        held.clear();
        heldBytes = 0;
    }
}
