package io.tablediff.sql;

import io.tablediff.model.TableName;
import java.math.BigDecimal;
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

    /** The keys in which the table is the child or the parent. */
    List<ForeignKey> foreignKeys(Session session, TableName table);

    /** The last value handed out for an identity column, on engines where an insert does not move the counter on. */
    default Optional<BigDecimal> lastIdentity(Session session, Table table, Column column) {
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
