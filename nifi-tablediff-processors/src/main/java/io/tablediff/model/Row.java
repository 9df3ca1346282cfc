package io.tablediff.model;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values in the encoding of diff records: a whole row, a key or a range's bound. */
public final class Row {
    private static final int BYTES_PER_VALUE = 48;

    private final @Nullable String[] values;

    /** Keeps the array, so the caller must not change it afterwards. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Row(@Nullable String[] values) {
        this.values = values;
    }

    public static Row of(@Nullable String... values) {
        return new Row(values);
    }

    public @Nullable String get(int position) {
        return values[position];
    }

    public int size() {
        return values.length;
    }

    @JsonValue
    public List<@Nullable String> values() {
        return Collections.<@Nullable String>unmodifiableList(Arrays.<@Nullable String>asList(values));
    }

    public @Nullable String[] toArray() {
        return values.clone();
    }

    /** The values at these positions. */
    public Row select(List<Integer> positions) {
        @Nullable String[] selected = new String[positions.size()];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = values[positions.get(i)];
        }
        return new Row(selected);
    }

    public Row with(int position, @Nullable String value) {
        @Nullable String[] copy = values.clone();
        copy[position] = value;
        return new Row(copy);
    }

    public Row first(int count) {
        return count == values.length ? this : new Row(Arrays.copyOf(values, count));
    }

    /** A 64-bit hash that binds each value to its position. */
    public long hash(long seed) {
        HashStream64 hash = Hashing.komihash5_0(seed).hashStream();
        for (String value : values) {
            hash.putString(value == null ? "" : value).putBoolean(value == null);
        }
        return hash.getAsLong();
    }

    /** Roughly the heap that this row takes. */
    public long bytes() {
        long bytes = BYTES_PER_VALUE;
        for (String value : values) {
            bytes += value == null ? 0 : BYTES_PER_VALUE + value.length();
        }
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && Arrays.equals(values, row.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(values);
    }
}
