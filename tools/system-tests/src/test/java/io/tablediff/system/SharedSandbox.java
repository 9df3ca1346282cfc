package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.nifi.Canvas;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.nifi.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The one warm NiFi of the system tests, kept by {@code ./tablediff up}. Its files stay in target for a post-mortem. */
final class SharedSandbox {
    static final Checkout CHECKOUT = Checkout.current();
    static final Path FOLDER = CHECKOUT.root().resolve("tools/system-tests/target/sandbox-home");
    static final NiFiHome HOME = new NiFiHome(CHECKOUT, FOLDER.resolve("nifi"));

    static {
        down();
        try {
            Folders.delete(FOLDER);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(SharedSandbox::down));
    }

    private SharedSandbox() {}

    /** Starts NiFi on first use, and again after a test has killed it. */
    static NiFiServer server() throws IOException {
        if (NiFiServer.find(HOME).isEmpty()) {
            Launch.Outcome up = new Launch("up").finish();
            assertThat(up.exitCode()).as(up.printed()).isZero();
            assertThat(up.out())
                    .isEqualTo("pid " + NiFiServer.find(HOME).orElseThrow().pid() + "\n");
        }
        return NiFiServer.find(HOME).orElseThrow();
    }

    static Template template(String name) throws IOException {
        return Template.read(CHECKOUT.template(name));
    }

    static Flow flow(String template) throws IOException {
        return new Canvas(server().client()).open(template(template));
    }

    /** A flow with nothing in it from other tests, or from another version of its template. */
    static Flow importAnew(Template template) throws IOException {
        Canvas canvas = new Canvas(server().client());
        for (Flow earlier : canvas.find(template).stream().toList()) {
            earlier.remove();
        }
        return canvas.open(template);
    }

    private static void down() {
        try {
            for (String name : List.of("nifi", "demo")) {
                for (NiFiServer server : NiFiServer.find(new NiFiHome(CHECKOUT, FOLDER.resolve(name))).stream()
                        .toList()) {
                    server.stop();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
