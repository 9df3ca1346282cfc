package io.tablediff.sql;

import io.tablediff.model.TableName;
import io.tablediff.settings.NamePattern;
import java.util.List;
import java.util.Optional;

/**
 * A table or view as its catalog describes it.
 *
 * @param estimatedRows from statistics, or zero without them
 * @param transactional whether a write to it can be rolled back
 * @param created when it was made; empty if the catalog does not say
 * @param descendants the tables that inherit from it, as far as their rows count as its own
 * @param ownRows whether it stands only for the rows that are stored in it, and not in tables that inherit from it
 */
public record Table(
        TableName name,
        Dialect dialect,
        List<Column> columns,
        List<Index> indexes,
        long estimatedRows,
        boolean transactional,
        String created,
        List<TableName> descendants,
        boolean ownRows) {

    public Table(
            TableName name,
            Dialect dialect,
            List<Column> columns,
            List<Index> indexes,
            long estimatedRows,
            boolean transactional) {
        this(name, dialect, columns, indexes, estimatedRows, transactional, "", List.of(), false);
    }

    /** As it stands after FROM or UPDATE, such as {@code "shop"."orders"} or {@code ONLY "shop"."orders"}. */
    public String quoted() {
        return (ownRows ? "ONLY " : "") + quotedName();
    }

    /** As it stands after INSERT INTO, or before a column. */
    public String quotedName() {
        return dialect.quote(name);
    }

    public Optional<Column> column(String typedName) {
        return NamePattern.find(typedName, columns, Column::name);
    }
}
