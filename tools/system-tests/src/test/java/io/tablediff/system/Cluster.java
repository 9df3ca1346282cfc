package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.NiFiClient;
import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiOptions;
import io.tablediff.launcher.nifi.NiFiServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * NiFi nodes around a ZooKeeper of their own, so that any of them can be lost. NiFi binds its cluster port on every
 * interface, so this must run in a network namespace that has only loopback. Fixed ports are free there too.
 */
final class Cluster implements AutoCloseable {
    private static final int ZOOKEEPER_PORT = 2181;
    private static final String STATE_PROVIDERS = """
            <stateManagement>
              <local-provider>
                <id>local-provider</id>
                <class>org.apache.nifi.controller.state.providers.local.WriteAheadLocalStateProvider</class>
                <property name="Directory">./state/local</property>
              </local-provider>
              <cluster-provider>
                <id>zookeeper</id>
                <class>org.apache.nifi.controller.state.providers.zookeeper.ZooKeeperStateProvider</class>
                <property name="Connect String">127.0.0.1:%d</property>
                <property name="Root Node">/nifi</property>
                <property name="Session Timeout">10 seconds</property>
                <property name="Access Control">Open</property>
              </cluster-provider>
            </stateManagement>
            """.formatted(ZOOKEEPER_PORT);

    private final Path folder;
    private final Process zooKeeper;
    private final List<NiFiServer> nodes = new ArrayList<>();

    Cluster(Path folder) throws IOException {
        assertThat(java.net.NetworkInterface.networkInterfaces())
                .as("interfaces with an address")
                .allMatch(each -> each.inetAddresses().allMatch(java.net.InetAddress::isLoopbackAddress));
        this.folder = folder;
        Files.writeString(folder.resolve("state-management.xml"), STATE_PROVIDERS);
        zooKeeper = startZooKeeper();
    }

    /** Starts a node and waits until it has joined. The first one becomes the primary node and the coordinator. */
    NiFiServer join() throws IOException {
        int number = nodes.size() + 1;
        Map<String, String> properties = Map.ofEntries(
                Map.entry("nifi.sensitive.props.key", "the same on every node"),
                Map.entry(
                        "nifi.state.management.configuration.file",
                        folder.resolve("state-management.xml").toString()),
                Map.entry("nifi.state.management.provider.cluster", "zookeeper"),
                Map.entry("nifi.zookeeper.connect.string", "127.0.0.1:" + ZOOKEEPER_PORT),
                Map.entry("nifi.zookeeper.root.node", "/nifi"),
                Map.entry("nifi.cluster.is.node", "true"),
                Map.entry("nifi.cluster.node.address", "127.0.0.1"),
                Map.entry("nifi.cluster.node.protocol.port", Integer.toString(11_440 + number)),
                Map.entry("nifi.cluster.node.read.timeout", "60 sec"),
                // A node counts as lost after eight missed beats.
                Map.entry("nifi.cluster.protocol.heartbeat.interval", "2 sec"),
                Map.entry("nifi.cluster.load.balance.host", "127.0.0.1"),
                Map.entry("nifi.cluster.load.balance.port", Integer.toString(6_340 + number)),
                Map.entry("nifi.cluster.flow.election.max.candidates", "1"));
        NiFiServer node = NiFiServer.start(
                new NiFiHome(Checkout.current(), folder.resolve("node" + number)),
                new NiFiOptions("512m", NiFiOptions.Access.ANY_LOCAL_USER, properties));
        nodes.add(node);
        NiFiClient client = node.client();
        Wait.until("node " + number + " has joined", Duration.ofMinutes(3), () -> {
            try {
                List<JsonNode> members = members(client);
                return members.stream()
                                        .filter(member ->
                                                member.path("status").asText().equals("CONNECTED"))
                                        .count()
                                == number
                        && members.stream().anyMatch(Cluster::isPrimary);
            } catch (LauncherException stillElecting) {
                return false;
            }
        });
        return node;
    }

    static boolean isPrimary(NiFiServer node) throws IOException {
        int port = node.canvas().getPort();
        return members(node.client()).stream()
                .anyMatch(member -> member.path("apiPort").asInt() == port && isPrimary(member));
    }

    @Override
    public void close() throws IOException {
        for (NiFiServer node : nodes) {
            node.kill();
        }
        zooKeeper.destroyForcibly().onExit().join();
    }

    private static List<JsonNode> members(NiFiClient client) throws IOException {
        return client.get("/controller/cluster")
                .at("/cluster/nodes")
                .valueStream()
                .toList();
    }

    private static boolean isPrimary(JsonNode member) {
        return member.path("roles").valueStream().anyMatch(role -> role.asText().equals("Primary Node"));
    }

    /** From the jars that NiFi's framework bundles for its embedded one. */
    private Process startZooKeeper() throws IOException {
        Path jars = Files.createDirectories(folder.resolve("zookeeper/lib"));
        Path libraries = Checkout.current().libraries();
        try (FileSystem nar = FileSystems.newFileSystem(
                Folders.list(libraries, "nifi-framework-nar*").getFirst())) {
            for (Path jar : Folders.list(
                    nar.getPath("META-INF/bundled-dependencies"),
                    "{zookeeper,metrics-core,snappy,netty,commons-io}*")) {
                Files.copy(jar, jars.resolve(jar.getFileName().toString()));
            }
        }
        return new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-Dzookeeper.admin.enableServer=false",
                        "-classpath",
                        jars + "/*" + File.pathSeparator
                                + Folders.list(libraries, "slf4j-api*").getFirst(),
                        "org.apache.zookeeper.server.ZooKeeperServerMain",
                        Integer.toString(ZOOKEEPER_PORT),
                        jars.resolveSibling("data").toString())
                .inheritIO()
                .start();
    }
}
