package io.tablediff.sql;

import java.sql.ResultSet;
import org.jspecify.annotations.Nullable;

/** A short value that the database works out for each row, such as its fingerprint. */
public record Computed(Sql expression, ColumnType.Reader reader, long longest) implements Selectable {
    /** Is 1 where the condition holds, and otherwise 0. Not every engine can select a condition as it is. */
    public static Computed flag(Sql condition) {
        return new Computed(Sql.of("CASE WHEN ", condition, " THEN 1 ELSE 0 END"), ResultSet::getString, 1);
    }

    @Override
    public @Nullable String size() {
        return null;
    }
}
