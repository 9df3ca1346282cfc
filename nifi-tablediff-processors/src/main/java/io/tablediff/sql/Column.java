package io.tablediff.sql;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One column of one table.
 *
 * @param quoted the name as it stands in SQL
 */
public record Column(String name, String quoted, ColumnType type, boolean nullable, Set<Trait> traits) {
    public enum Trait {
        HAS_DEFAULT,
        /** Computed by the database, so never assigned. */
        GENERATED,
        /** Takes its default from a sequence or counter. */
        IDENTITY,
        /** Changes by itself on an update that does not assign it. */
        AUTO_UPDATING
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether an insert fails without a value for it. */
    public boolean needsValue() {
        return !nullable && !is(Trait.HAS_DEFAULT) && !is(Trait.GENERATED) && !is(Trait.IDENTITY);
    }

    public String selected() {
        return type.select().apply(quoted);
    }

    public Sql bind(@Nullable String value) {
        return type.bind().apply(value);
    }
}
