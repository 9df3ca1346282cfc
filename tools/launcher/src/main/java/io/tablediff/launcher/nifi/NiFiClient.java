package io.tablediff.launcher.nifi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.LauncherException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * NiFi's REST API. Paths are relative to /nifi-api, and bodies are maps or JSON trees. It uses HttpURLConnection, which
 * loads in a fraction of the time that java.net.http takes.
 */
public final class NiFiClient {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final int TIMEOUT_MILLIS = 120_000;

    private final URI address;
    private final Identity identity;
    private final @Nullable SSLSocketFactory sockets;

    NiFiClient(URI address, Identity identity) throws IOException {
        this.address = address;
        this.identity = identity;
        // Connections are kept alive per factory, and each call to getSocketFactory makes a new one.
        this.sockets =
                address.getScheme().equals("https") ? identity.sslContext().getSocketFactory() : null;
    }

    Identity identity() {
        return identity;
    }

    public JsonNode get(String path) throws IOException {
        return JSON.readTree(download(path));
    }

    public byte[] download(String path) throws IOException {
        return send("GET", path, null);
    }

    public JsonNode post(String path, Map<String, ?> body) throws IOException {
        return JSON.readTree(send("POST", path, JSON.writeValueAsBytes(body)));
    }

    public JsonNode put(String path, Map<String, ?> body) throws IOException {
        return JSON.readTree(send("PUT", path, JSON.writeValueAsBytes(body)));
    }

    public void delete(String path) throws IOException {
        send("DELETE", path, null);
    }

    /** Deletes something that has a revision. */
    public void deleteEntity(String path) throws IOException {
        delete(path + "?version=" + get(path).at("/revision/version").asLong());
    }

    private byte[] send(String method, String path, byte @Nullable [] body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) address.resolve("/nifi-api" + path).toURL().openConnection(Proxy.NO_PROXY);
        if (connection instanceof HttpsURLConnection secure && sockets != null) {
            secure.setSSLSocketFactory(sockets);
        }
        connection.setRequestMethod(method);
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setRequestProperty("Accept", "*/*");
        if (body != null) {
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
        }
        int status = connection.getResponseCode();
        boolean refused = status >= HttpURLConnection.HTTP_BAD_REQUEST;
        try (InputStream in = refused ? connection.getErrorStream() : connection.getInputStream()) {
            byte[] response = in == null ? new byte[0] : in.readAllBytes();
            if (refused) {
                throw new LauncherException(
                        "NiFi answered %s %s with %d: %s".formatted(method, path, status, new String(response, UTF_8)));
            }
            return response;
        }
    }
}
