package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.tablediff.diff.Difference;
import io.tablediff.io.Spill;
import io.tablediff.model.Change;
import io.tablediff.model.Limits;
import io.tablediff.model.Row;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Fixes of one table, on disk. */
final class FixBucket implements AutoCloseable {
    private final Spill spill = new Spill();
    private long count;

    void add(Fix fix) {
        Change change = fix.change();
        List<@Nullable String> restore = new ArrayList<>();
        fix.restore().forEach((name, value) -> Collections.addAll(restore, name, value));
        Row restored = new Row(restore.toArray(new String[0]));
        try {
            spill.out().writeBoolean(fix.row().bytes() + restored.bytes() > Limits.LARGE_ROW_BYTES);
            fix.row().writeTo(spill);
            spill.write(restored);
            spill.write(change == null ? Row.of(fix.reason()) : Row.of(fix.reason(), change.author(), change.time()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        count++;
    }

    long count() {
        return count;
    }

    /** The action runs before a large fix takes much memory. */
    Iterator<Fix> read(RepairTable table, Runnable beforeLargeFix) {
        try {
            DataInputStream in = spill.in();
            return Iterators.transform(
                    LongStream.range(0, count).iterator(), number -> read(in, table, beforeLargeFix));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        spill.close();
    }

    private static Fix read(DataInputStream in, RepairTable table, Runnable beforeLargeFix) {
        try {
            if (in.readBoolean()) {
                beforeLargeFix.run();
            }
            Difference row = Difference.readFrom(in);
            Row restored = requireNonNull(Spill.readRow(in));
            Map<String, @Nullable String> restore = new LinkedHashMap<>();
            for (int i = 0; i < restored.size(); i += 2) {
                restore.put(requireNonNull(restored.get(i)), restored.get(i + 1));
            }
            Row notes = requireNonNull(Spill.readRow(in));
            return new Fix(
                    table,
                    row,
                    restore,
                    requireNonNull(notes.get(0)),
                    notes.size() == 1 ? null : new Change(notes.get(1), notes.get(2)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
