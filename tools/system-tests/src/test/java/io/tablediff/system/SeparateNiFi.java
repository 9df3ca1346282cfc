package io.tablediff.system;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A NiFi outside the checkout, with its own copy of NiFi's files and nothing of the product but one NAR. */
record SeparateNiFi(NiFiServer server) implements AutoCloseable {
    static SeparateNiFi start(Path folder, Path nar) throws IOException {
        Checkout original = SharedSandbox.CHECKOUT;
        Checkout copy = new Checkout(folder);
        copy(Folders.list(original.libraries(), "*"), copy.libraries());
        copy(Folders.list(original.server(), "*.nar"), copy.server());
        copy(List.of(nar), folder.resolve("nifi-tablediff-nar/target"));
        return new SeparateNiFi(NiFiServer.start(
                new NiFiHome(copy, folder.resolve("nifi")),
                new NiFiOptions("768m", NiFiOptions.Access.ANY_LOCAL_USER, Map.of())));
    }

    ResultFolder compare(Pair pair, String... settings) throws IOException {
        ResultFolder results = new ResultFolder(server.home().folder().resolveSibling("out"));
        Run run = new Run(server, pair.request("compare", settings));
        run.execute(results, System.err::println);
        // A later import of the template would share this flow's parameters.
        run.flow().remove();
        return results;
    }

    @Override
    public void close() throws IOException {
        server.kill();
    }

    private static void copy(List<Path> files, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (Path file : files) {
            Files.copy(file, folder.resolve(file.getFileName()));
        }
    }
}
