package io.tablediff.launcher.nifi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablediff.launcher.Detached;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.LauncherException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A sandbox's secret, and the one self-signed certificate that its server and its client both show and trust. */
record Identity(Path folder) {
    Path keyStore() {
        return folder.resolve("identity.p12");
    }

    /** The key store's password, and the key with which NiFi encrypts sensitive parameters. */
    String secret() throws IOException {
        return Files.readString(secretFile());
    }

    void createIfMissing() throws IOException {
        if (!Files.exists(secretFile())) {
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            Folders.writePrivate(secretFile(), HexFormat.of().formatHex(random).getBytes(UTF_8));
        }
        if (!Files.exists(keyStore())) {
            generateCertificate();
        }
    }

    SSLContext sslContext() throws IOException {
        try {
            char[] password = secret().toCharArray();
            KeyStore store = KeyStore.getInstance(keyStore().toFile(), password);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new LauncherException("Cannot load " + keyStore(), e);
        }
    }

    /** A digest by which a value is recognised, and which tells nothing of it to anyone without the secret. */
    String seal(String value) throws IOException {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret().getBytes(UTF_8), mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(value.getBytes(UTF_8)), 0, 8);
        } catch (GeneralSecurityException e) {
            throw new LauncherException("Cannot use the secret in " + folder, e);
        }
    }

    private Path secretFile() {
        return folder.resolve("secret");
    }

    private void generateCertificate() throws IOException {
        Path draft = folder.resolve("draft.p12");
        Files.deleteIfExists(draft);
        List<String> command = new ArrayList<>(List.of(Detached.jdkTool("keytool"), "-genkeypair"));
        command.addAll(List.of("-keyalg", "EC", "-groupname", "secp256r1", "-validity", "36500"));
        command.addAll(List.of("-dname", "CN=tablediff", "-ext", "SAN=ip:127.0.0.1,dns:localhost"));
        command.addAll(List.of(
                "-keystore", draft.toString(), "-storepass:file", secretFile().toString()));
        // Stretching adds nothing to a random password, and every command would pay for it.
        for (String count : List.of("keyPbeIterationCount", "certPbeIterationCount", "macIterationCount")) {
            command.add("-J-Dkeystore.pkcs12." + count + "=1");
        }
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new LauncherException("keytool could not generate the certificate: " + output);
        }
        Folders.writePrivate(keyStore(), Files.readAllBytes(draft));
        Files.delete(draft);
    }
}
