package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.nifi.Bulletin;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureIT {
    @Test
    void missingTable() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            pair.target().execute("DROP TABLE words");

            assertTold(pair.run("Tables=words"), "target", "words", "has no table");
        }
    }

    @Test
    void wrongColumn() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            assertTold(pair.run("Tables=words", "Key Columns=serial_number"), "source", "words", "serial_number");
        }
    }

    @Test
    void refusedConnection() throws IOException {
        // Bound but not listening: the port refuses connections, and nothing else can take it.
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL);
                Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Launch launch = Launch.run(
                            pair.source().url(),
                            "jdbc:postgresql://127.0.0.1:" + closed.getLocalPort() + "/shop",
                            "Tables=words")
                    .with("TABLEDIFF_SOURCE_USER", pair.source().user())
                    .with("TABLEDIFF_SOURCE_PASSWORD", pair.source().password());

            assertTold(launch, "target", "words", "refused");
        }
    }

    /** The side, the table and the cause are printed, on a failure route and in a bulletin. */
    private static void assertTold(Launch launch, String... words) throws IOException {
        Flow flow = SharedSandbox.flow("compare");
        long lastBulletin =
                flow.bulletinsAfter(-1).stream().mapToLong(Bulletin::id).max().orElse(-1);

        Launch.Outcome outcome = launch.finish().expect(2, "failed");

        List<String> routed = flow.status().peek("failure", 10).stream()
                .map(attributes -> attributes.get("tablediff.error"))
                .toList();
        List<String> bulletins = flow.bulletinsAfter(lastBulletin).stream()
                .map(Bulletin::message)
                .toList();
        for (List<String> messages :
                List.of(routed, bulletins, outcome.err().lines().toList())) {
            assertThat(messages)
                    .anySatisfy(message -> assertThat(message.toLowerCase()).contains(words));
        }
    }
}
