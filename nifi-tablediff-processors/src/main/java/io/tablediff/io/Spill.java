package io.tablediff.io;

import com.google.common.base.CharMatcher;
import com.google.common.io.CountingOutputStream;
import io.tablediff.model.Row;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A private temporary file that is written and then read. It is unlinked at once, so a crash leaves no rows behind. */
public final class Spill implements AutoCloseable {
    private static final int BUFFER_BYTES = 16 << 10;
    /** A large array would pass the buffer and reach the channel's stream, which holds on to the last one it saw. */
    private static final int SLICE_BYTES = 4096;

    private static final int NULL = -1;
    private static final CharMatcher SURROGATES = CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_SURROGATE);

    private final FileChannel file;
    private final CountingOutputStream counted;
    private final DataOutputStream out;

    public Spill() {
        try {
            file = FileChannel.open(
                    Files.createTempFile("tablediff", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        counted = new CountingOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
        out = new DataOutputStream(counted);
    }

    public DataOutputStream out() {
        return out;
    }

    /** Reads from the start. The stream needs no closing. */
    public DataInputStream in() throws IOException {
        return in(0, BUFFER_BYTES);
    }

    /** How many bytes have been written. */
    public long size() {
        return counted.getCount();
    }

    /** Reads from an offset, and ends any earlier reading. */
    public DataInputStream in(long offset, int bufferBytes) throws IOException {
        out.flush();
        return new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(file.position(offset)), bufferBytes));
    }

    public void write(@Nullable Row row) throws IOException {
        out.writeInt(row == null ? NULL : row.size());
        for (int i = 0; row != null && i < row.size(); i++) {
            write(row.get(i));
        }
    }

    public static @Nullable Row readRow(DataInputStream in) throws IOException {
        int size = in.readInt();
        if (size == NULL) {
            return null;
        }
        @Nullable String[] values = new String[size];
        for (int i = 0; i < size; i++) {
            values[i] = readValue(in);
        }
        return new Row(values);
    }

    /** Engines written in Java can hold half a surrogate pair, which UTF-8 would turn into a question mark. */
    private void write(@Nullable String value) throws IOException {
        if (value == null) {
            out.writeInt(NULL);
            return;
        }
        boolean raw = SURROGATES.matchesAnyOf(value);
        byte[] bytes = raw ? new byte[value.length() * Character.BYTES] : value.getBytes(StandardCharsets.UTF_8);
        if (raw) {
            ByteBuffer.wrap(bytes).asCharBuffer().put(value);
        }
        out.writeInt(raw ? -bytes.length : bytes.length);
        for (int start = 0; start < bytes.length; start += SLICE_BYTES) {
            out.write(bytes, start, Math.min(SLICE_BYTES, bytes.length - start));
        }
    }

    private static @Nullable String readValue(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length == NULL) {
            return null;
        }
        byte[] bytes = new byte[Math.abs(length)];
        for (int start = 0; start < bytes.length; start += SLICE_BYTES) {
            in.readFully(bytes, start, Math.min(SLICE_BYTES, bytes.length - start));
        }
        return length < 0
                ? ByteBuffer.wrap(bytes).asCharBuffer().toString()
                : new String(bytes, StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
