package io.tablediff.launcher.nifi;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.Resources;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.zip.GZIPOutputStream;

/** The folder of one NiFi. Its flow, state and repositories outlast the process; the rest is written at each start. */
public record NiFiHome(Checkout checkout, Path folder) {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String MANAGEMENT_ADDRESS = "tablediff.management.address";
    private static final List<String> COPIED_FILES =
            List.of("authorizers.xml", "authorizations.xml", "users.xml", "state-management.xml", "logback.xml");

    public NiFiHome {
        folder = folder.toAbsolutePath().normalize();
    }

    public Path logs() {
        return folder.resolve("logs");
    }

    /** Where the flows save their files, in a folder for each run. */
    public Path results() {
        return folder.resolve("results");
    }

    /** Whether the NAR installed here is the one built last. */
    public boolean hasCurrentNar() throws IOException {
        return Files.exists(installedNar()) && Files.mismatch(installedNar(), checkout.nar()) < 0;
    }

    Path conf() {
        return folder.resolve("conf");
    }

    Path propertiesFile() {
        return conf().resolve("nifi.properties");
    }

    Identity identity() {
        return new Identity(conf());
    }

    URI address() throws IOException {
        Properties properties = load(Files.readAllBytes(propertiesFile()));
        String scheme = properties.containsKey("nifi.web.https.port") ? "https" : "http";
        return URI.create(scheme + "://" + LOOPBACK + ":" + properties.getProperty("nifi.web." + scheme + ".port"));
    }

    String managementAddress() throws IOException {
        return load(Files.readAllBytes(propertiesFile())).getProperty(MANAGEMENT_ADDRESS);
    }

    void install(NiFiOptions options) throws IOException {
        for (Path path : List.of(folder, conf(), logs(), folder.resolve("extensions"))) {
            Folders.createPrivate(path);
        }
        identity().createIfMissing();
        Folders.writePrivate(installedNar(), Files.readAllBytes(checkout.nar()));
        for (String name : COPIED_FILES) {
            Folders.writePrivate(conf().resolve(name), resource(name));
        }
        Path flow = conf().resolve("flow.json.gz");
        if (!Files.exists(flow)) {
            ByteArrayOutputStream compressed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(compressed)) {
                out.write(resource("flow.json"));
            }
            Folders.writePrivate(flow, compressed.toByteArray());
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        properties(options).store(text, "Written at each start");
        Folders.writePrivate(propertiesFile(), text.toByteArray());
    }

    private Path installedNar() {
        return folder.resolve("extensions/nifi-tablediff.nar");
    }

    private Properties properties(NiFiOptions options) throws IOException {
        Properties properties = load(resource("nifi.properties"));
        String secret = identity().secret();
        properties.put("nifi.sensitive.props.key", secret);
        properties.put("nifi.nar.library.directory", checkout.libraries().toString());
        properties.put("nifi.nar.library.directory.stock", checkout.server().toString());

        boolean secure = options.access() == NiFiOptions.Access.CLIENT_CERTIFICATE;
        String web = secure ? "nifi.web.https" : "nifi.web.http";
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket webPort = new ServerSocket(0, 1, loopback);
                ServerSocket managementPort = new ServerSocket(0, 1, loopback)) {
            properties.put(web + ".host", LOOPBACK);
            properties.put(web + ".port", String.valueOf(webPort.getLocalPort()));
            properties.put(MANAGEMENT_ADDRESS, LOOPBACK + ":" + managementPort.getLocalPort());
        }
        if (secure) {
            properties.put("nifi.security.user.authorizer", "sandbox");
            for (String store : List.of("nifi.security.keystore", "nifi.security.truststore")) {
                properties.put(store, identity().keyStore().toString());
                properties.put(store + "Type", "PKCS12");
                properties.put(store + "Passwd", secret);
            }
        }
        properties.putAll(options.properties());
        return properties;
    }

    private static Properties load(byte[] text) throws IOException {
        Properties properties = new Properties();
        properties.load(new ByteArrayInputStream(text));
        return properties;
    }

    private static byte[] resource(String name) throws IOException {
        return Resources.read(NiFiHome.class, name);
    }
}
