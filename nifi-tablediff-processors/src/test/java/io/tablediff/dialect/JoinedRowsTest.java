package io.tablediff.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.nifi.TestFlow;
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
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows are hashed as one joined text, in which no value may pass for a separator, a NULL or its neighbour. */
class JoinedRowsTest {
    private static final List<String> TEXTS =
            List.of("NULL", "''", "','", "';'", "'1'", "'1,1'", "'1,1,;'", "',,'", "'ÿ'", "'þ'");
    private static final List<String> NUMBERS = List.of("NULL", "1");
    private static final List<List<String>> ROWS = Lists.cartesianProduct(NUMBERS, NUMBERS, TEXTS, TEXTS);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void everyRowHasItsOwnDigestAndTheEnginesAgree(AnyEngine engine) throws SQLException {
        for (Digests.Shape shape : List.of(Digests.Shape.SHORT_TEXT, Digests.Shape.LONG_TEXT, Digests.Shape.DIGEST)) {
            assertThat(digests(engine, shape, true))
                    .hasSize(ROWS.size())
                    .doesNotContainNull()
                    .doesNotHaveDuplicates();
            assertThat(digests(engine, shape, false))
                    .doesNotContainNull()
                    .doesNotHaveDuplicates()
                    .isEqualTo(digests(AnyEngine.POSTGRESQL, shape, false));
        }
    }

    /** Bytes can hold the separators that text cannot. */
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void bytesThatLookLikeSeparatorsStayInTheirColumn(AnyEngine engine) throws SQLException {
        try (AnyDatabase source = engine.create(folder);
                AnyDatabase target = engine.create(folder);
                TestFlow flow = new TestFlow(source.pool(), target.pool()).set("Tables", "t")) {
            String create = "CREATE TABLE t (id INT PRIMARY KEY, a VARBINARY(9) NOT NULL, b VARBINARY(9) NOT NULL)";
            source.execute(create, "INSERT INTO t VALUES (1, X'41FF42', X'43')");
            target.execute(create, "INSERT INTO t VALUES (1, X'41', X'42FF43')");

            assertThat(flow.compare().table().changed()).isEqualTo(1);
        }
    }

    private List<String> digests(AnyEngine engine, Digests.Shape shape, boolean sameFamily) throws SQLException {
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            database.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, m INT, n INT, a VARCHAR(9), b VARCHAR(9))",
                    IntStream.range(0, ROWS.size())
                            .mapToObj(id -> "(" + id + "," + String.join(",", ROWS.get(id)) + ")")
                            .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")));
            Session session = sessions.on(Side.SOURCE);
            Table table = AnyDatabase.describe(session, "t");
            List<Digests.Field> fields = table.columns().stream()
                    .skip(1)
                    .map(column -> new Digests.Field(
                            // No digest may trust this declaration.
                            new Column(column.name(), column.quoted(), column.type(), false, Set.of()),
                            column.type()
                                    .printer()
                                    .print(column.quoted(), new ColumnType.Peer(column.type(), sameFamily, null)),
                            column.type().isInteger() ? Digests.Shape.FIXED : shape,
                            null,
                            true))
                    .toList();
            List<KeyRange> eachRow = KeyRange.ALL.split(IntStream.range(0, ROWS.size() - 1)
                    .mapToObj(id -> Row.of("" + id))
                    .toList());
            Scan scan = new Scan(table, null, table.columns().subList(0, 1), Sql.EMPTY);
            Sql sql = table.dialect()
                    .digests()
                    .orElseThrow()
                    .shared(new Digests.Request(scan, fields, List.of(), eachRow, sameFamily), Side.SOURCE);
            return session.query(Sql.of(sql, " ORDER BY 1"), row -> row.getString(3));
        }
    }
}
