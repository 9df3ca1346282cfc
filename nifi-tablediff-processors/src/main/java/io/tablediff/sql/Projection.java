package io.tablediff.sql;

import static java.util.Objects.requireNonNull;

import io.tablediff.model.Row;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to read of each row.
 *
 * @param mapper makes one value of the row at which the cursor stands
 */
public record Projection<T>(List<? extends Selectable> selected, Function<Cursor, T> mapper) {
    public static Projection<Row> of(List<Column> columns) {
        int count = columns.size();
        return new Projection<>(columns, cursor -> cursor.values(count));
    }

    /** The columns' values, and one more that is computed. */
    public static <T> Projection<T> of(List<Column> columns, Computed computed, BiFunction<Row, String, T> mapper) {
        int count = columns.size();
        return new Projection<>(
                Stream.<Selectable>concat(columns.stream(), Stream.of(computed)).toList(),
                cursor -> mapper.apply(cursor.values(count), requireNonNull(cursor.value(count))));
    }

    /** Closing the stream closes the cursor. */
    public RowStream<T> over(Cursor cursor) {
        return new RowStream<>() {
            @Override
            public @Nullable T next() {
                return cursor.skip() ? mapper.apply(cursor) : null;
            }

            @Override
            public void close() {
                cursor.close();
            }
        };
    }
}
