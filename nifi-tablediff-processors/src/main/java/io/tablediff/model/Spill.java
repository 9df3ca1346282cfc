package io.tablediff.model;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A private temporary file that is written and then read. It is unlinked at once, so a crash leaves no rows behind. */
public final class Spill implements AutoCloseable {
    private static final int BUFFER_BYTES = 16 << 10;

    private final FileChannel file;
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
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
    }

    public DataOutputStream out() {
        return out;
    }

    /** Reads from the start. The stream needs no closing. */
    public DataInputStream in() throws IOException {
        out.flush();
        return new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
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
