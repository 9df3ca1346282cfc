package io.tablediff.sql;

import io.tablediff.model.DiffException;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** One database engine. The defaults are standard SQL; an engine overrides what it does differently or faster. */
public interface Dialect {
    Catalog catalog();

    String quote(String identifier);

    default DatabaseClock clock(Session session) {
        return DatabaseClock.ofStandardSql(session);
    }

    default String quote(TableName table) {
        return (table.schema().isEmpty() ? "" : quote(table.schema()) + ".") + quote(table.name());
    }

    /** Empty if rows are hashed in the JVM. */
    default Optional<Digests> digests() {
        return Optional.empty();
    }

    /** Empty if the engine's replicas are not recognized. */
    default Optional<Replication> replication() {
        return Optional.empty();
    }

    /** Statements that make a borrowed connection behave the same whatever its defaults. */
    default Settings settings(Side side, Access access) {
        if (access == Access.WRITE_LOCALLY) {
            throw new DiffException(
                    "This database has no switch to keep writes from its replicas; set Propagate To Replicas to true");
        }
        return new Settings(List.of(), List.of(), List.of());
    }

    record Settings(List<String> onBorrow, List<String> onBegin, List<String> onReturn) {}

    /** The fetch size at which the driver holds no more than about this many rows. */
    default int fetchSize(int rows) {
        return rows;
    }

    /** Compares in index order. For {@code <=}: {@code (a < ? OR (a = ? AND b <= ?))}. */
    default Sql compareRows(List<String> columns, String operator, List<Sql> values) {
        Sql condition = Sql.of(columns.getLast(), " " + operator + " ", values.getLast());
        for (int i = columns.size() - 2; i >= 0; i--) {
            String column = columns.get(i);
            condition = Sql.of(
                    "(",
                    column,
                    " " + operator.charAt(0) + " ",
                    values.get(i),
                    " OR (",
                    column,
                    " = ",
                    values.get(i),
                    " AND ",
                    condition,
                    "))");
        }
        // The repeated first column gives planners that cannot use an OR somewhere to start or stop.
        return columns.size() == 1
                ? condition
                : Sql.of(columns.getFirst(), " " + operator.charAt(0) + "= ", values.getFirst(), " AND ", condition);
    }

    /** A condition that the columns hold one of these rows. Empty if only an OR of the rows is known to find them. */
    default Optional<Sql> rowIn(List<Column> columns, List<Row> rows) {
        return Optional.empty();
    }

    default String indexHint(String index) {
        return "";
    }

    /** A random number below one for each row, on engines that also have {@code LIMIT}. */
    default Optional<String> random() {
        return Optional.empty();
    }

    /** An expression to group by that tells all different values apart. */
    default String exactly(Column column) {
        return column.quoted();
    }

    /** How many ranges one statement can join with OR and still find each through the index. */
    default int rangesPerScan() {
        return 1;
    }

    default int keysPerLookup() {
        return 100;
    }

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

    /** The FROM clause for a query of constants. */
    default String fromOneRow() {
        return " FROM (VALUES (1)) AS one_row (n)";
    }

    /** A value in a script for the engine's own client, whatever its escaping mode. */
    String literal(Sql.Value value);

    /** The statements that open a script and its transaction. */
    default List<String> scriptOpening() {
        return List.of();
    }

    default DatabaseException.Cause classify(SQLException error) {
        return DatabaseException.Cause.of(error);
    }
}
