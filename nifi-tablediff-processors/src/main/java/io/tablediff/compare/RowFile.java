package io.tablediff.compare;

import io.tablediff.diff.Difference;
import io.tablediff.io.Spill;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows put aside on disk. */
final class RowFile implements AutoCloseable {
    private @Nullable Spill spill;
    private long count;

    void add(Difference row) {
        if (spill == null) {
            spill = new Spill();
        }
        try {
            row.writeTo(spill);
            count++;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void forEach(Consumer<Difference> consumer) {
        if (spill == null) {
            return;
        }
        try {
            DataInputStream in = spill.in();
            for (long i = 0; i < count; i++) {
                consumer.accept(Difference.readFrom(in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (spill != null) {
            spill.close();
        }
    }
}
