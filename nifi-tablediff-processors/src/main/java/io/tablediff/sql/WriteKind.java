package io.tablediff.sql;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What a statement does to a row. */
public enum WriteKind {
    INSERT,
    UPDATE,
    DELETE;

    /** Those that a catalog's text names, such as {@code INSERT OR UPDATE}; all if it names none. */
    public static Set<WriteKind> namedIn(String text) {
        Set<WriteKind> named = EnumSet.allOf(WriteKind.class);
        named.removeIf(kind -> !text.toUpperCase(Locale.ROOT).contains(kind.name()));
        return named.isEmpty() ? EnumSet.allOf(WriteKind.class) : named;
    }
}
