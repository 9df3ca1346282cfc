package io.tablediff.repair;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out when it is first asked for, with the connection of whoever asks. */
final class Lazy<T> {
    private volatile @Nullable T value;

    /** Two threads may both work it out. Neither waits for the other, which may itself wait for a connection. */
    T get(Supplier<T> maker) {
        T known = value;
        if (known == null) {
            known = maker.get();
            value = known;
        }
        return known;
    }
}
