package io.tablediff.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.connection.Sessions;
import io.tablediff.dialect.derby.DerbyDialect;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.sql.Access;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes every value in the engine's {@link ValueTable} through reading, binding, searching, scripts and printing. */
class RoundTripTest {
    /** PostgreSQL's driver moves to binary transfer after five. */
    private static final int READS = 7;

    private static final String ODD_MYSQL =
            "&sessionVariables=time_zone='-09:30',sql_mode='NO_BACKSLASH_ESCAPES,ANSI_QUOTES,PAD_CHAR_TO_FULL_LENGTH,NO_ZERO_DATE'";

    @TempDir
    Path folder;

    private final SoftAssertions softly = new SoftAssertions();

    @ParameterizedTest
    @EnumSource
    void everyValueSurvives(AnyEngine engine) throws Exception {
        assertThat(ZoneId.systemDefault().getRules().getValidOffsets(LocalDateTime.parse("2024-03-10T02:30")))
                .as("a gap in the JVM's zone")
                .isEmpty();
        ValueTable values = ValueTable.of(engine);
        try (AnyDatabase database = engine.create(folder)) {
            database.execute(values.setUp().toArray(String[]::new));
            database.execute(values.create("original"), values.create("copied"));
            IntStream.range(0, values.rows()).forEach(row -> database.execute(values.insert("original", row)));
            for (String options : connectionOptions(engine)) {
                try (Sessions sessions = database.sessions(options)) {
                    Session session = sessions.on(Side.SOURCE, Access.WRITE);
                    Table original = AnyDatabase.describe(session, "original");
                    Table copy = AnyDatabase.describe(session, "copied");
                    IntStream.range(1, READS).forEach(round -> AnyDatabase.read(session, original));
                    holds(session, original, values, "read with " + options);
                    session.write(inserts(copy, values));
                    holds(session, copy, values, "bound with " + options);
                    for (int i = 0; i < values.types().size(); i++) {
                        check(
                                session,
                                original,
                                original.columns().get(i + 1),
                                values.types().get(i));
                    }
                }
            }
            checkScript(database, values);
        }
        softly.assertAll();
    }

    private static List<String> connectionOptions(AnyEngine engine) {
        return switch (engine) {
            case POSTGRESQL ->
                List.of(
                        "",
                        "&prepareThreshold=-1&options=-c%20standard_conforming_strings=off%20-c%20IntervalStyle=sql_standard%20-c%20bytea_output=escape",
                        "&preferQueryMode=simple");
            case MYSQL, MARIADB -> List.of("", ODD_MYSQL, ODD_MYSQL + "&useServerPrepStmts=true");
            case H2 -> List.of("", ";TIME ZONE=Asia/Kathmandu");
            default -> List.of("");
        };
    }

    private static List<Sql> inserts(Table table, ValueTable values) {
        return IntStream.range(0, values.rows())
                .mapToObj(row -> AnyDatabase.insert(table, values.row(row)))
                .toList();
    }

    private void holds(Session session, Table table, ValueTable values, String how) {
        List<Row> rows = AnyDatabase.read(session, table);
        assertThat(rows).hasSize(values.rows());
        for (int row = 0; row < rows.size(); row++) {
            Row expected = values.row(row);
            for (int i = 1; i < expected.size(); i++) {
                softly.assertThat(rows.get(row).get(i))
                        .as("%s %s", values.types().get(i - 1).declared(), how)
                        .isEqualTo(expected.get(i));
            }
        }
    }

    private void check(Session session, Table table, Column column, ValueTable.Type listed) {
        ColumnType type = column.type();
        String name = listed.declared();
        softly.assertThat(listed.values().stream().filter(value -> !type.fits(value)))
                .as("refused by %s", name)
                .isEmpty();
        softly.assertThat(listed.misfits().stream().filter(type::fits))
                .as("accepted by %s", name)
                .isEmpty();
        if (isComparable(table, column)) {
            for (int row = 0; row < listed.values().size(); row++) {
                String value = listed.values().get(row);
                softly.assertThat(ids(session, table, type.matches(column.quoted(), value)))
                        .as("%s matching [%s]", name, value)
                        .containsExactly(row);
            }
        }
        softly.assertThat(ids(session, table, type.matches(column.quoted(), null)))
                .as("%s matching NULL", name)
                .allMatch(id -> id >= listed.values().size())
                .isNotEmpty();
        if (type.size() != null) {
            softly.assertThat(session.queryLong(
                            Sql.of("SELECT MAX(", type.size().apply(column.quoted()), ") FROM ", table.quoted())))
                    .as("size of %s", name)
                    .isPositive();
        }
        if (table.dialect().digests().isPresent()) {
            for (boolean sameEngine : List.of(true, false)) {
                List<String> printed =
                        PrintedValues.of(session, table, column, new ColumnType.Peer(type, sameEngine, null));
                softly.assertThat(printed.subList(0, listed.values().size()))
                        .as("%s printed", name)
                        .doesNotContainNull()
                        .doesNotHaveDuplicates();
                softly.assertThat(printed.getLast()).as("NULL %s printed", name).isNull();
            }
        }
    }

    private void checkScript(AnyDatabase database, ValueTable values) throws IOException {
        List<String> script = new ArrayList<>();
        try (Sessions sessions = database.sessions("")) {
            Table copy = AnyDatabase.describe(sessions.on(Side.SOURCE), "copied");
            Dialect dialect = copy.dialect();
            sessions.release();
            script.addAll(dialect.writes().scriptOpening());
            inserts(copy, values).forEach(insert -> script.add(insert.render(dialect::literal)));
            // A row whose literals do not find it again goes missing.
            for (int row = 0; row < values.rows(); row++) {
                Row expected = values.row(row);
                Sql found = Sql.and(IntStream.range(0, expected.size())
                        .filter(i -> isComparable(copy, copy.columns().get(i)))
                        .mapToObj(i -> copy.columns()
                                .get(i)
                                .type()
                                .matches(copy.columns().get(i).quoted(), expected.get(i)))
                        .toList());
                script.add("DELETE FROM copied WHERE id = " + row + " AND CASE WHEN " + found.render(dialect::literal)
                        + " THEN 0 ELSE 1 END = 1");
            }
            script.add("COMMIT");
            database.runScript(script, folder);
            holds(sessions.on(Side.SOURCE), copy, values, "from a script");
        }
    }

    private static boolean isComparable(Table table, Column column) {
        return !(table.dialect() instanceof DerbyDialect
                && column.type().declared().matches("BLOB|LONG.*BIT DATA"));
    }

    private static List<Integer> ids(Session session, Table table, Sql condition) {
        return session.query(Sql.of("SELECT id FROM ", table.quoted(), " WHERE ", condition), row -> row.getInt(1));
    }
}
