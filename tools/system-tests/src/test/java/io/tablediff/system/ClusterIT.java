package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ClusterIT {
    private static final Duration LIMIT = Duration.ofMinutes(20);

    @Test
    void twoNodesShareARunAndFinishItWithoutThePrimary() throws IOException, InterruptedException {
        loseANode(30_000);
    }

    @Test
    @Tag("slow")
    void aLongRunOutlastsThePrimary() throws IOException, InterruptedException {
        loseANode(100_000);
    }

    private static void loseANode(long rows) throws IOException, InterruptedException {
        assumeTrue(Engine.POSTGRESQL.isAvailable());
        assumeTrue(
                isolated("true").start().waitFor() == 0, "needs unshare, ip and the right to make a network namespace");
        // Kept for a post-mortem.
        Path folder = Checkout.current().root().resolve("tools/system-tests/target/cluster");
        Folders.delete(folder);
        Path log = Folders.createPrivate(folder).resolve("test.log");
        ProcessBuilder builder = isolated(
                System.getProperty("java.home") + "/bin/java",
                "-Dtablediff.checkout=" + Checkout.current().root(),
                "-classpath",
                System.getProperty("java.class.path"),
                NodeLoss.class.getName(),
                folder.toString(),
                Long.toString(rows));
        // Servers outside the namespace are out of reach, so it starts its own.
        builder.environment().keySet().removeIf(name -> name.startsWith("TABLEDIFF_TEST_"));

        Process scenario =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            boolean ended = scenario.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
            assertThat(ended && scenario.exitValue() == 0)
                    .as(Files.readString(log))
                    .isTrue();
        } finally {
            scenario.descendants().forEach(ProcessHandle::destroy);
            scenario.destroy();
        }
    }

    /** Runs a command in a network namespace that has only loopback. */
    private static ProcessBuilder isolated(String... command) {
        String rights = System.getProperty("user.name").equals("root") ? "" : "--map-current-user --keep-caps";
        String script = "PATH=$PATH:/usr/sbin:/sbin; exec unshare " + rights
                + " --net sh -c 'ip link set lo up && exec \"$@\"' sh \"$@\"";
        return new ProcessBuilder(Stream.concat(Stream.of("sh", "-c", script, "sh"), Stream.of(command))
                .toList());
    }
}
