package io.tablediff.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CursorTest {
    @TempDir
    Path folder;

    /** MariaDB's driver skips unread rows when their result is closed, and loads them all when only its statement is. */
    @Test
    void aHalfReadResultIsClosedBeforeItsStatement() throws SQLException {
        List<String> closed = new ArrayList<>();
        try (AnyDatabase database = AnyEngine.MARIADB.create(folder);
                Sessions sessions = AnyDatabase.sessions(
                        () -> (Connection) watch(Connection.class, database.connect(""), closed))) {
            database.execute("CREATE TABLE t AS SELECT seq FROM seq_1_to_5000");
            Session session = sessions.on(Side.SOURCE);
            Table table = AnyDatabase.describe(session, "t");
            try (Cursor cursor = session.open(table.columns(), Sql.of(" FROM t"), 10, 0)) {
                assertThat(cursor.next()).isEqualTo(Row.of("1"));
                closed.clear();
            }

            assertThat(closed).containsExactly("ResultSet", "PreparedStatement");
            assertThat(session.queryLong(Sql.of("SELECT COUNT(*) FROM t"))).isEqualTo(5000);
        }
    }

    private static Object watch(Class<?> type, Object real, List<String> closed) {
        return Proxy.newProxyInstance(
                CursorTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        closed.add(type.getSimpleName());
                    }
                    Object result = method.getName().equals("unwrap") ? proxy : method.invoke(real, arguments);
                    return method.getName().matches("prepareStatement|executeQuery")
                            ? watch(method.getReturnType(), result, closed)
                            : result;
                });
    }
}
