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
            out.write(bytes);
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
                in.readFully(bytes);
                values[i] = new String(bytes, StandardCharsets.UTF_8);
            }
        }
        return new Row(values);
    }
}
