package io.tablediff.sql;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that arrive one at a time. It keeps its connection busy until it is closed. */
public interface RowStream<T> extends AutoCloseable {
    /** Null at the end. */
    @Nullable
    T next();

    @Override
    void close();

    default void forEach(Consumer<T> consumer) {
        for (T row = next(); row != null; row = next()) {
            consumer.accept(row);
        }
    }

    static <T> RowStream<T> of(List<T> rows) {
        Iterator<T> left = rows.iterator();
        return new RowStream<>() {
            @Override
            public @Nullable T next() {
                return left.hasNext() ? left.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
