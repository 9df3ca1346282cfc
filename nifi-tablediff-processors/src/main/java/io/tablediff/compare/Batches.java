package io.tablediff.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers rows into batches of a size that suits a lookup. */
final class Batches<T> {
    private static final int MOST_ROWS = 1_000;
    private static final int MOST_BYTES = 4 << 20;

    private final Consumer<List<T>> consumer;
    private final List<T> batch = new ArrayList<>();
    private long bytes;

    Batches(Consumer<List<T>> consumer) {
        this.consumer = consumer;
    }

    void add(T row, long rowBytes) {
        batch.add(row);
        bytes += rowBytes;
        if (batch.size() >= MOST_ROWS || bytes >= MOST_BYTES) {
            flush();
        }
    }

    void flush() {
        if (!batch.isEmpty()) {
            consumer.accept(batch);
            batch.clear();
            bytes = 0;
        }
    }
}
