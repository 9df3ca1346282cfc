package io.tablediff.sql;

/**
 * Tells one database from another.
 *
 * @param identity stays the same over restarts, though a clone may share it
 * @param instance shared by no two running databases
 * @param url without credentials or parameters
 */
public record Database(String identity, String instance, String url, String defaultSchema) {}
