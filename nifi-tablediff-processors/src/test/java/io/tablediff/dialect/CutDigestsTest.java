package io.tablediff.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Digests;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Scan;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MySQL and MariaDB cut long text without an error. What is left must never pass for proof that two ranges are equal. */
class CutDigestsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void cutTextNeverMatches(AnyEngine engine) throws SQLException {
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            long limit = sessions.on(Side.SOURCE).queryLong(Sql.of("SELECT @@group_concat_max_len"));
            long packet = sessions.on(Side.SOURCE).queryLong(Sql.of("SELECT @@max_allowed_packet"));
            database.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, n BIGINT NOT NULL)",
                    "INSERT INTO t VALUES (1, 1), (2, 1), (3, 1), (4, 1)");

            assertThat(match(database, sessions, "REPEAT('x', n)", 2_000, false))
                    .as("whole")
                    .isTrue();
            assertThat(match(database, sessions, "REPEAT(REPEAT('x', 64), n DIV 64)", limit / 4, false))
                    .as("past the joined limit")
                    .isFalse();
            // A cut between characters would end at the same place on both sides.
            assertThat(match(database, sessions, "REPEAT(REPEAT('€', 64), n DIV 192 + 1)", limit / 4, false))
                    .as("in wide characters")
                    .isFalse();
            assertThat(match(database, sessions, "REPEAT('x', n)", packet + 1, true))
                    .as("a value past the packet size")
                    .isFalse();
            database.execute("DELETE FROM t WHERE id > 1");
            assertThat(match(database, sessions, "REPEAT(REPEAT('x', 1024), n DIV 1024)", packet, false))
                    .as("a row past the packet size")
                    .isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aLimitChangedBehindTheSessionGivesNoDigest(AnyEngine engine) throws SQLException {
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            database.execute("CREATE TABLE t (id INT PRIMARY KEY, n BIGINT NOT NULL)", "INSERT INTO t VALUES (1, 1)");
            sessions.onBoth(session -> {
                session.write(List.of(Sql.of("SET group_concat_max_len = 1024")));
                return true;
            });

            assertThat(match(database, sessions, "REPEAT('x', n)", 2_000, false))
                    .isFalse();
        }
    }

    /** MariaDB passes each row through a field as long as it expects the row to be, and expects too little of a double. */
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void theLastDigitOfARowCounts(AnyEngine engine) throws SQLException {
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            database.execute("CREATE TABLE t (n DOUBLE NOT NULL)", "INSERT INTO t VALUES (-1.2345678901234568e-14)");
            Session session = sessions.on(Side.SOURCE);
            Column column = AnyDatabase.describe(session, "t").columns().getFirst();
            String text = column.type().printer().print("n", new ColumnType.Peer(column.type(), true, null));
            Optional<String> before = digest(session, text, false, false);
            database.execute("UPDATE t SET n = -1.234567890123457e-14");

            assertThat(digest(session, text, false, false)).isPresent().isNotEqualTo(before);
        }
    }

    /** Both sides hash the same rows, so a match after a cut would also hide any difference behind the cut. */
    private static boolean match(AnyDatabase database, Sessions sessions, String text, long length, boolean large) {
        database.execute("UPDATE t SET n = " + length);
        Both<Optional<String>> digests = sessions.onBoth(session -> digest(session, text, true, large));
        return digests.all(Optional::isPresent) && digests.same();
    }

    private static Optional<String> digest(Session session, String text, boolean free, boolean large) {
        Table table = AnyDatabase.describe(session, "t");
        Digests.Field field = new Digests.Field(
                table.columns().getLast(),
                text,
                large ? Digests.Shape.DIGEST : free ? Digests.Shape.SHORT : Digests.Shape.FIXED,
                null,
                true);
        Digests.Request request = new Digests.Request(
                new Scan(table, null, List.of(), Sql.EMPTY), List.of(field), List.of(), List.of(KeyRange.ALL), true);
        return session.query(
                        table.dialect().digests().orElseThrow().shared(request, session.side()),
                        row -> Optional.ofNullable(row.getString(3)))
                .getFirst();
    }
}
