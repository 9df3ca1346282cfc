package io.tablediff.dialect.generic;

import org.jspecify.annotations.Nullable;

/**
 * A column's type as JDBC metadata gives it.
 *
 * @param digits after the point; null where the driver does not say
 */
public record JdbcColumn(
        int jdbcType, String typeName, long size, @Nullable Integer digits) {}
