package io.tablediff.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Files that are packaged beside a class. */
public final class Resources {
    private Resources() {}

    public static byte[] read(Class<?> neighbour, String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
            return in.readAllBytes();
        }
    }
}
