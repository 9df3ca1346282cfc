package io.tablediff.run;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Chunk or table numbers, stored as one bit each. */
final class NumberSet {
    private final BitSet bits;

    NumberSet() {
        this(new byte[0]);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    NumberSet(byte[] bytes) {
        this.bits = BitSet.valueOf(bytes);
    }

    @JsonValue
    byte[] bytes() {
        return bits.toByteArray();
    }

    boolean contains(int number) {
        return number >= 0 && bits.get(number);
    }

    void add(int number) {
        bits.set(number);
    }

    void remove(int number) {
        bits.clear(number);
    }

    int size() {
        return bits.cardinality();
    }

    boolean isEmpty() {
        return bits.isEmpty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NumberSet set && bits.equals(set.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }
}
