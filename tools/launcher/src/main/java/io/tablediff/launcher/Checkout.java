package io.tablediff.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where the templates and the build's outputs lie. */
public record Checkout(Path root) {
    /** The checkout that the launcher script or the Maven build named. */
    public static Checkout current() {
        return new Checkout(Path.of(System.getProperty("tablediff.checkout", ""))
                .toAbsolutePath()
                .normalize());
    }

    public Path template(String name) {
        return root.resolve("templates").resolve(name + ".json");
    }

    public Path nar() throws IOException {
        List<Path> nars = Folders.list(root.resolve("nifi-tablediff-nar/target"), "*.nar");
        if (nars.size() != 1) {
            throw new LauncherException("Expected one built NAR but found " + nars + ". Run mvn clean in " + root);
        }
        return nars.getFirst();
    }

    /** The folder that holds the NAR of stock processors. */
    public Path server() {
        return root.resolve("tools/server/target");
    }

    public Path libraries() {
        return server().resolve("lib");
    }

    public Path drivers() {
        return server().resolve("drivers");
    }
}
