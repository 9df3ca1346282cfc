package io.tablediff.testkit;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a server listens, and an account with every right on it. */
record Endpoint(Engine engine, String host, int port, Account account) {
    static final String LOOPBACK = "127.0.0.1";

    /** Reads the form that {@link #urlWithCredentials} writes. */
    static Endpoint parse(Engine engine, String url) {
        String form = "jdbc:%s://HOST:PORT/?user=USER&password=PASSWORD".formatted(engine.id());
        Matcher address = Pattern.compile("jdbc:" + engine.id() + ":(//[\\w.-]+:\\d+)/.*[?&]user=.+")
                .matcher(url.strip());
        if (!address.matches()) {
            throw new IllegalArgumentException(SharedServers.variable(engine) + " must have the form " + form);
        }
        URI server = URI.create(address.group(1));
        Account account = new Account(parameter(url, "user"), parameter(url, "password"));
        return new Endpoint(engine, server.getHost(), server.getPort(), account);
    }

    String url(String database) {
        String parameters = ServerKind.of(engine).urlParameters();
        return "jdbc:%s://%s:%d/%s?%s".formatted(engine.id(), host, port, database, parameters);
    }

    String urlWithCredentials() {
        return "%s&user=%s&password=%s".formatted(systemDatabase().url(), account.user(), account.password());
    }

    /** The database that every server has, from which the others are created and dropped. */
    TestDatabase systemDatabase() {
        return new ServerDatabase(this, engine == Engine.POSTGRESQL ? "postgres" : "mysql");
    }

    TestDatabase createDatabase() {
        return createDatabase("test_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits()));
    }

    TestDatabase createDatabase(String name) {
        systemDatabase().execute("CREATE DATABASE " + name);
        return new ServerDatabase(this, name);
    }

    private static String parameter(String url, String name) {
        Matcher value = Pattern.compile("[?&]" + name + "=([^&\\s]*)").matcher(url);
        return value.find() ? URLDecoder.decode(value.group(1), StandardCharsets.UTF_8) : "";
    }
}
