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
 */
public record Table(
        TableName name,
        Dialect dialect,
        List<Column> columns,
        List<Index> indexes,
        long estimatedRows,
        boolean transactional) {
    public String quoted() {
        return dialect.quote(name);
    }

    public Optional<Column> column(String typedName) {
        return NamePattern.find(typedName, columns, Column::name);
    }
}
