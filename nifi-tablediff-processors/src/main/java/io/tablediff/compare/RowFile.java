package io.tablediff.compare;

import com.google.common.base.Strings;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.Spill;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows put aside on disk. */
final class RowFile implements AutoCloseable {
    /** A large array would pass the buffer and reach the channel's stream, which holds on to the last one it saw. */
    private static final int SLICE_BYTES = 4096;

    private @Nullable Spill spill;
    private long count;

    void add(Difference row) {
        if (spill == null) {
            spill = new Spill();
        }
        try {
            for (Side side : Side.values()) {
                spill.out().writeLong(row.copies(side));
                write(spill.out(), row.row(side));
            }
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
                long sourceCopies = in.readLong();
                Row source = read(in);
                long targetCopies = in.readLong();
                consumer.accept(new Difference(source, read(in), sourceCopies, targetCopies));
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

    private static void write(DataOutputStream out, @Nullable Row row) throws IOException {
        out.writeInt(row == null ? -1 : row.size());
        for (int i = 0; row != null && i < row.size(); i++) {
            String value = row.get(i);
            byte[] bytes = Strings.nullToEmpty(value).getBytes(StandardCharsets.UTF_8);
            out.writeInt(value == null ? -1 : bytes.length);
            for (int start = 0; start < bytes.length; start += SLICE_BYTES) {
                out.write(bytes, start, Math.min(SLICE_BYTES, bytes.length - start));
            }
        }
    }

    private static @Nullable Row read(DataInputStream in) throws IOException {
        int size = in.readInt();
        if (size < 0) {
            return null;
        }
        @Nullable String[] values = new String[size];
        for (int i = 0; i < size; i++) {
            int length = in.readInt();
            if (length >= 0) {
                byte[] bytes = new byte[length];
                for (int start = 0; start < length; start += SLICE_BYTES) {
                    in.readFully(bytes, start, Math.min(SLICE_BYTES, length - start));
                }
                values[i] = new String(bytes, StandardCharsets.UTF_8);
            }
        }
        return new Row(values);
    }
}
