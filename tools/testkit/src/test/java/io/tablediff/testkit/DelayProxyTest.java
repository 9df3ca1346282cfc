package io.tablediff.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DelayProxyTest {
    private static final Duration ROUND_TRIP = Duration.ofMillis(40);

    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void delaysCountsAndCuts(Engine engine) throws SQLException {
        assumeTrue(engine.isAvailable());
        try (TestDatabase database = engine.createDatabase();
                DelayProxy proxy = DelayProxy.start(database, ROUND_TRIP);
                Connection connection =
                        DriverManager.getConnection(proxy.url(), database.user(), database.password())) {
            long start = System.nanoTime();
            assertThat(repeat(connection, 1)).isEqualTo("ab");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ROUND_TRIP);

            assertThat(repeat(connection, 500_000)).isEqualTo("ab".repeat(500_000));
            assertThat(proxy.bytesFromDatabase()).isBetween(1_000_000L, 1_010_000L);
            assertThat(proxy.bytesToDatabase()).isBetween(1L, 10_000L);

            proxy.cutConnections();
            assertThatThrownBy(() -> repeat(connection, 1)).isInstanceOf(SQLException.class);
            try (Connection next = DriverManager.getConnection(proxy.url(), database.user(), database.password())) {
                assertThat(repeat(next, 1)).isEqualTo("ab");
            }
        }
    }

    private static String repeat(Connection connection, int times) throws SQLException {
        try (ResultSet result = connection.createStatement().executeQuery("SELECT REPEAT('ab', " + times + ")")) {
            result.next();
            return result.getString(1);
        }
    }
}
