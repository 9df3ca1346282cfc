package io.tablediff.sql;

import io.tablediff.model.TableName;
import java.util.List;
import java.util.Optional;

/** What one engine can tell about itself. Needs no right beyond reading the tables. */
public interface Catalog {
    Database identify(Session session);

    /** All tables and views outside the system's own schemas. */
    List<Listed> tables(Session session);

    /** The table has no columns if it does not exist. */
    Table describe(Session session, TableName table);

    /** The table without the rows of those that inherit from it. */
    default Table describeOwnRows(Session session, TableName table) {
        return describe(session, table);
    }

    /**
     * Changes when the name comes to stand for another table, as after a swap by rename, and as far as the engine
     * shows it after a TRUNCATE. Empty if the engine shows nothing.
     */
    default String incarnation(Session session, TableName table) {
        return "";
    }

    /** Changes with every write to the server, by anybody and to any table. Empty if the engine keeps no such count. */
    default String writeCounter(Session session) {
        return "";
    }

    /** The keys in which the table is the child or the parent. */
    List<ForeignKey> foreignKeys(Session session, TableName table);

    /** The unique and exclusion constraints that are more than a list of columns, or can be deferred. */
    default List<UniqueRule> uniqueRules(Session session, TableName table) {
        return List.of();
    }

    /** With those of its partitions, and unless only its own rows are meant, of its children. */
    Triggers triggers(Session session, TableName table, boolean ownRows);

    /** The counter of an identity column. Empty if the engine moves it on by itself. */
    default Optional<Sequence> sequence(Session session, Table table, Column column) {
        return Optional.empty();
    }

    /**
     * A table or view by name.
     *
     * @param base false for views and partitions. Patterns leave them out, since their rows belong to other tables
     * @param children the tables that inherit directly from it; partitions do not count
     */
    record Listed(TableName name, boolean base, List<TableName> children) {
        public Listed(TableName name, boolean base) {
            this(name, base, List.of());
        }
    }
}
