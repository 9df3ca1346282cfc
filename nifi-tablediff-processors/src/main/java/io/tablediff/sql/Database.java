package io.tablediff.sql;

/**
 * Tells one database from another.
 *
 * @param identity stays the same over restarts, though a clone may share it
 * @param instance shared by no two running databases
 * @param url without credentials or parameters
 * @param host tells servers apart where unrelated ones share an identity, but changes when a server moves; else empty
 */
public record Database(String identity, String instance, String url, String defaultSchema, String host) {
    public Database(String identity, String instance, String url, String defaultSchema) {
        this(identity, instance, url, defaultSchema, "");
    }
}
