package io.tablediff.dialect.generic;

/** A column's type as JDBC metadata gives it. */
public record JdbcColumn(int jdbcType, String typeName, int size, int digits) {}
