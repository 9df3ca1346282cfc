package io.tablediff.sql;

import java.sql.Connection;
import java.util.List;
import java.util.Optional;

/** How an engine locks and writes rows. The defaults are standard SQL. */
public interface Writes {
    /** Whether EXPLAIN checks the right to a write, without running it or its triggers. */
    default boolean explainChecksRights() {
        return false;
    }

    /** Appended to a query so that its rows stay locked until the commit. */
    default String lockClause() {
        return " FOR UPDATE";
    }

    /** The least JDBC isolation level for writing, on engines whose lock clause alone does not hold a row. */
    default int writeIsolation() {
        return Connection.TRANSACTION_NONE;
    }

    /** Goes between an insert's columns and its values. */
    default String identityOverride(Table table) {
        return "";
    }

    default boolean insertsManyRows() {
        return false;
    }

    /** Deletes just one of the rows that meet the condition; empty if the engine cannot. */
    default Optional<Sql> deleteOne(Table table, Sql condition) {
        return Optional.empty();
    }

    /** The statements that open a script and its transaction. */
    default List<String> scriptOpening() {
        return List.of();
    }
}
