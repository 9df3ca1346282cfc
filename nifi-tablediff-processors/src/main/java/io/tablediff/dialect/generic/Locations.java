package io.tablediff.dialect.generic;

import io.tablediff.sql.Database;
import io.tablediff.sql.DatabaseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells databases apart by their URLs. */
public final class Locations {
    private static final Pattern URL = Pattern.compile("(jdbc:[^:]+:)(?:file:|directory:)?(.*)");
    private static final Pattern PRIVATE_MEMORY = Pattern.compile("|:memory:|mem:|memory:");
    private static final Pattern NOT_A_FILE = Pattern.compile("//[^/].*|:?[\\w@]{2,}:.*|@.*");

    private Locations() {}

    /** The path is the file as the engine names it, or empty to take it from the URL. */
    public static Database identify(String fullUrl, String path, String catalog, String schema) {
        String url = DatabaseException.withoutCredentials(fullUrl);
        Matcher parts = URL.matcher(url);
        if (!parts.matches()
                || NOT_A_FILE.matcher(parts.group(2)).matches()
                || PRIVATE_MEMORY.matcher(parts.group(2)).matches()) {
            String identity = url + "/" + catalog;
            // An unnamed database in memory belongs to one connection.
            boolean unnamed = parts.matches()
                    && PRIVATE_MEMORY.matcher(parts.group(2)).matches()
                    && !fullUrl.contains("cache=shared");
            return new Database(identity, unnamed ? UUID.randomUUID().toString() : identity, url, schema);
        }
        String identity = parts.group(1) + real(path.isEmpty() ? parts.group(2) : path);
        return new Database(identity, identity, url, schema);
    }

    /** Some engines take a path as the stem of several files, so that only its folder exists. */
    private static String real(String name) {
        try {
            Path path = Path.of(name).toAbsolutePath();
            Path folder = path.getParent();
            return (Files.exists(path) || folder == null
                            ? path.toRealPath()
                            : folder.toRealPath().resolve(path.getFileName()))
                    .toString();
        } catch (IOException | InvalidPathException notAFile) {
            return name;
        }
    }
}
