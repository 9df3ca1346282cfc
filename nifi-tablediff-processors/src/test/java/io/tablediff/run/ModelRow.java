package io.tablediff.run;

import io.tablediff.model.Counts;
import io.tablediff.model.DiffKind;
import java.util.Collection;

/** A row of the model's two databases. */
final class ModelRow {
    enum Trouble {
        NONE,
        /** Its write waits for the end of the comparison, and then works. */
        CONFLICT,
        /** Its write waits, and never works. */
        STUCK,
        FAILS
    }

    final int chunk;
    final Trouble trouble;
    final DiffKind atFirst;

    /** Null while the row is right. */
    DiffKind kind;

    /** Rises with each change. */
    int version;

    /** The version at which the row was wrong when the run began, or at which the run has counted it. */
    int owed;

    boolean written;

    /** The row as a comparison saw it. */
    record Seen(ModelRow row, DiffKind kind, int version) {}

    ModelRow(int chunk, DiffKind kind, Trouble trouble) {
        this.chunk = chunk;
        this.kind = kind;
        this.atFirst = kind;
        this.trouble = trouble;
    }

    void change(DiffKind now) {
        kind = now;
        version++;
    }

    /** Whether it has stayed wrong ever since the run should have known of it. */
    boolean isStillOwed() {
        return kind != null && version == owed;
    }

    static Counts count(Collection<Seen> rows) {
        return rows.stream().reduce(Counts.NONE, (counts, seen) -> counts.plusOne(seen.kind()), Counts::plus);
    }
}
