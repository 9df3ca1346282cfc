package io.tablediff.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Side;
import io.tablediff.sql.Access;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pooler in transaction mode hands the server's session to another client as soon as a transaction ends. */
class LocalWritesTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplicationOriginEndsWithItsTransaction(boolean commits) throws SQLException {
        assumeTrue(Engine.POSTGRESQL.isAvailable());
        try (TestDatabase database = Engine.POSTGRESQL.createDatabase();
                Connection connection = database.connect();
                Statement nextClient = connection.createStatement();
                Sessions sessions = AnyDatabase.sessions(() -> connection)) {
            assumeTrue(connection.getMetaData().getDatabaseMajorVersion() >= 16, "Origins filter from release 16 on");
            Session session = sessions.on(Side.TARGET, Access.WRITE_LOCALLY);
            String hasOrigin = "SELECT pg_replication_origin_session_is_setup()::int";
            assertThat(session.queryLong(Sql.of(hasOrigin))).isEqualTo(1);

            if (commits) {
                session.commit();
            } else {
                assertThatThrownBy(() -> session.queryLong(Sql.of("SELECT 1 / 0")))
                        .hasMessageContaining("zero");
                session.rollback();
            }

            try (ResultSet origins =
                    nextClient.executeQuery(hasOrigin + " + count(*) FROM pg_replication_origin_status")) {
                assertThat(origins.next()).isTrue();
                assertThat(origins.getInt(1)).isZero();
            }
        }
    }
}
