package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tablediff.connection.Sessions;
import io.tablediff.dialect.AnyDatabase;
import io.tablediff.model.Side;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Makes each JDBC call of a repairing run fail in turn. */
class FaultInjectionTest {
    /** Every how many calls one is tried; all of them in an exhaustive run. */
    private static final int STRIDE = Boolean.getBoolean("tablediff.exhaustive") ? 1 : 41;

    private final AtomicInteger countdown = new AtomicInteger();
    private final List<String> changedSettings = new CopyOnWriteArrayList<>();
    private volatile String sqlState;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void noFaultGivesEqualOrLeaksAConnectionOrASetting(Engine engine) {
        try (Tables tables = Tables.on(engine).numbered(3)) {
            TestPool source = faulty(tables.source());
            TestPool target = faulty(tables.target());
            try (TestFlow flow = new TestFlow(source, target).set("Tables", "t").withAllDeletes()) {
                int tried = 0;
                for (int call = 1; countdown.get() <= 0; call += STRIDE, tried++) {
                    tables.target().execute("DELETE FROM t", "INSERT INTO t VALUES (1, 1), (2, 0), (4, 4)");
                    sqlState = tried % 8 == 0 ? "08006" : "XX000";
                    countdown.set(call);
                    FlowResult result = flow.repair();
                    Status status = result.summary().status();
                    assertThat(status)
                            .as("call %s: %s", call, result.summary())
                            .isIn(
                                    sqlState.startsWith("08")
                                            ? List.of(Status.REPAIRED)
                                            : List.of(Status.REPAIRED, Status.FAILED));
                    if (status == Status.REPAIRED) {
                        tables.assertSame("SELECT * FROM t ORDER BY id");
                    }
                    assertThat(changedSettings).as("call %s", call).isEmpty();
                }
                assertThat(tried * STRIDE).isGreaterThan(500);
            }
        }
    }

    /** A session's first calls make its settings, and one of them fails only after they have taken effect. */
    @Test
    void aSessionThatIsUsedAgainAfterAFaultKeepsNoSetting() {
        sqlState = "XX000";
        try (Tables tables = Tables.on(Engine.MYSQL);
                TestPool pool = faulty(tables.source())) {
            int faults = 0;
            for (int call = 1; call <= 6; call++) {
                countdown.set(0);
                try (Sessions sessions = AnyDatabase.sessions(pool::getConnection)) {
                    Session session = sessions.on(Side.SOURCE);
                    countdown.set(call);
                    faults += catchThrowable(() -> session.queryLong(Sql.of("SELECT 1"))) == null ? 0 : 1;
                    assertThat(catchThrowable(() -> session.queryLong(Sql.of("SELECT 1"))))
                            .satisfiesAnyOf(
                                    error -> assertThat(error).isNull(),
                                    error -> assertThat(error).hasMessageContaining("Injected"));
                }
            }
            assertThat(faults).isEqualTo(6);
            assertThat(changedSettings).isEmpty();
        }
    }

    private TestPool faulty(TestDatabase database) {
        String settings = database.engine() == Engine.POSTGRESQL
                ? "SELECT concat_ws(' ', current_setting('TimeZone'), current_setting('enable_seqscan'), current_setting('transaction_read_only'))"
                : "SELECT CONCAT_WS(' ', @@time_zone, @@sql_mode, @@group_concat_max_len, @@autocommit)";
        String original = database.query(settings).getFirst().getFirst();
        TestPool pool = TestPool.of(database);
        pool.wrapConnections(connection -> (Connection) wrap(Connection.class, connection, () -> {
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery(settings)) {
                if (!row.next() || !row.getString(1).equals(original) || !connection.getAutoCommit()) {
                    changedSettings.add(row.getString(1));
                }
            } catch (SQLException e) {
                // A connection that cannot be restored is aborted, and the pool then drops it.
                if (!"08003".equals(e.getSQLState())) {
                    changedSettings.add(e.toString());
                }
            }
        }));
        return pool;
    }

    private Object wrap(Class<?> type, Object real, Runnable beforeClose) {
        return Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    boolean returning =
                            type == Connection.class && method.getName().equals("close");
                    if (returning) {
                        beforeClose.run();
                    } else if (List.of(method.getExceptionTypes()).contains(SQLException.class)
                            && countdown.decrementAndGet() == 0) {
                        throw new SQLException("Injected into " + method.getName(), sqlState);
                    }
                    try {
                        Object result = method.getName().equals("unwrap") ? proxy : method.invoke(real, arguments);
                        boolean jdbc = result != null
                                && method.getReturnType().isInterface()
                                && method.getReturnType().getPackageName().equals("java.sql");
                        return jdbc ? wrap(method.getReturnType(), result, () -> {}) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
