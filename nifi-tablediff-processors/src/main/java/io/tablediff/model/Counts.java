package io.tablediff.model;

import java.util.function.ToLongFunction;

/** A number of rows for each kind of difference. */
public record Counts(long changed, long sourceOnly, long targetOnly) {
    public static final Counts NONE = new Counts(0, 0, 0);

    public static Counts of(ToLongFunction<DiffKind> count) {
        return new Counts(
                count.applyAsLong(DiffKind.CHANGED),
                count.applyAsLong(DiffKind.SOURCE_ONLY),
                count.applyAsLong(DiffKind.TARGET_ONLY));
    }

    public long get(DiffKind kind) {
        return switch (kind) {
            case CHANGED -> changed;
            case SOURCE_ONLY -> sourceOnly;
            case TARGET_ONLY -> targetOnly;
        };
    }

    public Counts plusOne(DiffKind added) {
        return of(kind -> get(kind) + (kind == added ? 1 : 0));
    }

    public Counts plus(Counts other) {
        return of(kind -> get(kind) + other.get(kind));
    }

    public Counts minus(Counts other) {
        return of(kind -> get(kind) - other.get(kind));
    }

    public Counts atMost(Counts limit) {
        return of(kind -> Math.min(get(kind), limit.get(kind)));
    }

    public long total() {
        return changed + sourceOnly + targetOnly;
    }
}
