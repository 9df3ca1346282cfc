package io.tablediff.launcher;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** File operations that the JDK leaves out. */
public final class Folders {
    private Folders() {}

    /** The entries that match a glob, sorted by name; none when the folder is missing. */
    public static List<Path> list(Path folder, String glob) throws IOException {
        List<Path> found = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
                entries.forEach(found::add);
            }
        }
        Collections.sort(found);
        return found;
    }

    /** Deletes a file or a whole folder, if it is there. Links are not followed. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : list(path, "*")) {
                delete(entry);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Makes a folder that only its owner can enter. */
    public static Path createPrivate(Path folder) throws IOException {
        return Files.setPosixFilePermissions(
                Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
    }

    /** Writes a file that only its owner can read. A kill leaves the old content or the new, never a part. */
    public static void writePrivate(Path file, byte[] content) throws IOException {
        Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".draft", "");
        Files.move(Files.write(draft, content), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Writes the parts one after another into a file that only its owner can read. A failure leaves the old content. */
    public static void join(List<Path> parts, Path whole) throws IOException {
        Path draft = Files.createTempFile(whole.toAbsolutePath().getParent(), ".draft", "");
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                for (Path part : parts) {
                    Files.copy(part, out);
                }
            }
            Files.move(draft, whole, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
