package io.tablediff.nifi;

import io.tablediff.testkit.Engine;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Adds up the rows that a database examines for a pool, by the server's own counters, as each connection goes back. */
final class ExaminedRows {
    private final Engine engine;
    private final Map<Long, Long> bySession = new ConcurrentHashMap<>();
    private long taken;

    ExaminedRows(Engine engine, TestPool pool) {
        this.engine = engine;
        pool.wrapConnections(connection -> (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("close") && !connection.isClosed()) {
                        read(connection);
                    }
                    try {
                        return method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    /** The rows since the last call. */
    long take() {
        long before = taken;
        taken = bySession.values().stream().mapToLong(Long::longValue).sum();
        return taken - before;
    }

    private void read(Connection connection) throws SQLException {
        if (engine == Engine.POSTGRESQL) {
            sum(connection, "SELECT 0 FROM pg_stat_force_next_flush()", 1);
            // These counters are the database's, which no other test uses.
            bySession.put(
                    0L,
                    sum(
                            connection,
                            "SELECT seq_tup_read FROM pg_stat_user_tables UNION ALL SELECT idx_tup_read FROM pg_stat_user_indexes",
                            1));
        } else {
            bySession.put(
                    sum(connection, "SELECT CONNECTION_ID()", 1),
                    sum(connection, "SHOW SESSION STATUS LIKE 'Handler_read%'", 2));
        }
    }

    private static long sum(Connection connection, String query, int column) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            long sum = 0;
            while (rows.next()) {
                sum += rows.getLong(column);
            }
            return sum;
        }
    }
}
