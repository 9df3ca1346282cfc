package io.tablediff.summary;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** What the build knows about itself. */
public final class Product {
    public static final String VERSION = read();

    private Product() {}

    private static String read() {
        try {
            return Resources.toString(Resources.getResource(Product.class, "version.txt"), StandardCharsets.UTF_8)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
