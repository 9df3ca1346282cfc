package io.tablediff.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.launcher.Folders;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.testkit.Engine;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Proxy;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

class PrivacyIT {
    /** Holds what Expression Language and parameter references would otherwise act on. */
    private static final String PASSWORD = "opensesame $$ ${user.home} $${x} #{Tables} ## &;";

    @Test
    void noPasswordReachesLogsStateOrOutputs() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            String user = pair.source().name() + "_reader";
            pair.source()
                    .execute(
                            "CREATE USER " + user + " PASSWORD '" + PASSWORD + "'", "GRANT SELECT ON words TO " + user);
            String url = pair.source().url() + "&sslpassword=" + URLEncoder.encode(PASSWORD, UTF_8) + "&password=";

            for (String password : List.of(PASSWORD, "opensesame but wrong")) {
                Launch.Outcome outcome = Launch.run(
                                url + URLEncoder.encode(password, UTF_8),
                                pair.target().url(),
                                "Tables=words")
                        .with("TABLEDIFF_SOURCE_USER", user)
                        .with("TABLEDIFF_TARGET_USER", pair.target().user())
                        .with("TABLEDIFF_TARGET_PASSWORD", pair.target().password())
                        .repairing()
                        .finish();
                assertThat(outcome.exitCode()).as(outcome.printed()).isEqualTo(password.equals(PASSWORD) ? 1 : 2);
            }

            Path flow = SharedSandbox.HOME.folder().resolve("conf/flow.json.gz");
            Wait.until(
                    "NiFi has saved the flow",
                    Duration.ofSeconds(30),
                    () -> content(flow).contains(user));
            List<Path> files = files(SharedSandbox.FOLDER);
            assertThat(files).contains(flow, SharedSandbox.HOME.logs().resolve("nifi-app.log"));
            for (Path file : files) {
                String content = content(file);
                assertThat(content.contains("opensesame")
                                || content.contains(pair.target().password()))
                        .as("a password in %s", file)
                        .isFalse();
            }
        }
    }

    /** MySQL's driver takes password1 in place of password, so the login shows whether the secret has arrived. */
    @Test
    void anotherSecretInAUrlReachesTheDriverForThatRunAlone() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.MYSQL)) {
            String user = pair.source().name() + "_r";
            pair.source()
                    .execute(
                            "CREATE USER " + user + " IDENTIFIED BY '" + PASSWORD + "'",
                            "GRANT SELECT ON words TO " + user);

            for (String secret : List.of("&password1=" + URLEncoder.encode(PASSWORD, UTF_8), "")) {
                Launch.Outcome outcome = Launch.run(
                                pair.source().url() + secret, pair.target().url(), "Tables=words")
                        .withAccounts(pair)
                        .with("TABLEDIFF_SOURCE_USER", user)
                        .with("TABLEDIFF_SOURCE_PASSWORD", "")
                        .finish();

                assertThat(outcome.exitCode()).as(outcome.printed()).isEqualTo(secret.isEmpty() ? 2 : 1);
            }
        }
    }

    @Test
    void filesArePrivate() throws IOException {
        Path home = SharedSandbox.server().home().folder();

        assertThat(Files.getPosixFilePermissions(home)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        for (Path file : Folders.list(home.resolve("conf"), "*.{properties,p12,gz}")) {
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void aClientWithoutTheCertificateIsTurnedAway() throws IOException, GeneralSecurityException {
        NiFiServer server = SharedSandbox.server();
        Path conf = server.home().folder().resolve("conf");
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(
                conf.resolve("identity.p12").toFile(),
                Files.readString(conf.resolve("secret")).toCharArray()));
        SSLContext trustOnly = SSLContext.getInstance("TLS");
        trustOnly.init(null, trust.getTrustManagers(), null);
        HttpsURLConnection anonymous = (HttpsURLConnection)
                server.canvas().resolve("/nifi-api/flow/about").toURL().openConnection(Proxy.NO_PROXY);
        anonymous.setSSLSocketFactory(trustOnly.getSocketFactory());

        assertThatThrownBy(anonymous::getInputStream).isInstanceOf(IOException.class);
        assertThat(server.client().get("/flow/about").at("/about/title").asText())
                .isEqualTo("NiFi");
    }

    /** Every file but the unpacked NARs. */
    private static List<Path> files(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path entry : Folders.list(folder, "*")) {
            if (!entry.endsWith("work")) {
                files.addAll(Files.isDirectory(entry) ? files(entry) : List.of(entry));
            }
        }
        return files;
    }

    private static String content(Path file) throws IOException {
        try {
            byte[] bytes = Files.readAllBytes(file);
            return new String(
                    file.toString().endsWith(".gz")
                            ? new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes()
                            : bytes,
                    ISO_8859_1);
        } catch (NoSuchFileException removedByNiFiMeanwhile) {
            return "";
        }
    }
}
