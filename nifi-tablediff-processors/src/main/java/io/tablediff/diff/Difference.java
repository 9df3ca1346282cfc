package io.tablediff.diff;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.tablediff.io.Spill;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row as the two sides hold it. A side that lacks it has no row and no copies; with a key there is at most one copy.
 * Without a key both rows are the same by value, and the difference lies in the copies.
 */
public record Difference(@Nullable Row source, @Nullable Row target, long sourceCopies, long targetCopies) {
    public static Difference of(@Nullable Row source, @Nullable Row target) {
        return new Difference(source, target, source == null ? 0 : 1, target == null ? 0 : 1);
    }

    public static Difference onlyOn(Side side, Row row) {
        return side == Side.SOURCE ? of(row, null) : of(null, row);
    }

    public static Difference ofCopies(Both<List<Row>> copies) {
        return new Difference(
                Iterables.getFirst(copies.source(), null),
                Iterables.getFirst(copies.target(), null),
                copies.source().size(),
                copies.target().size());
    }

    public @Nullable Row row(Side side) {
        return side == Side.SOURCE ? source : target;
    }

    public long copies(Side side) {
        return side == Side.SOURCE ? sourceCopies : targetCopies;
    }

    /** The side with more copies, or the source. It always has a row. */
    public Side leadingSide() {
        return targetCopies > sourceCopies ? Side.TARGET : Side.SOURCE;
    }

    public Row leadingRow() {
        return requireNonNull(row(leadingSide()));
    }

    public DiffKind kind() {
        return sourceCopies == targetCopies ? DiffKind.CHANGED : DiffKind.onlyOn(leadingSide());
    }

    /** How many diff records it stands for. */
    public long records() {
        return Math.max(1, Math.abs(sourceCopies - targetCopies));
    }

    public Row identity(TableMatch match) {
        return match.identity(leadingSide(), leadingRow());
    }

    public boolean differs(TableMatch match) {
        return sourceCopies != targetCopies || (source != null && target != null && !match.equal(source, target));
    }

    public long bytes() {
        return (source == null ? 0 : source.bytes()) + (target == null ? 0 : target.bytes());
    }

    public void writeTo(Spill spill) throws IOException {
        for (Side side : Side.values()) {
            spill.out().writeLong(copies(side));
            spill.write(row(side));
        }
    }

    public static Difference readFrom(DataInputStream in) throws IOException {
        long sourceCopies = in.readLong();
        Row source = Spill.readRow(in);
        long targetCopies = in.readLong();
        return new Difference(source, Spill.readRow(in), sourceCopies, targetCopies);
    }

    public Difference plus(Difference other) {
        return new Difference(
                source != null ? source : other.source,
                target != null ? target : other.target,
                sourceCopies + other.sourceCopies,
                targetCopies + other.targetCopies);
    }
}
