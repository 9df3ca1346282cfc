package io.tablediff.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Numbers;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.Times;
import io.tablediff.sql.Access;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Equal values must print alike across engines for checksums to be of use, and different ones never. */
class PrintersTest {
    /** A PostgreSQL type, a MySQL type, and literals that both understand. */
    private static final String MIGRATIONS = """
            bigint         | bigint unsigned      | 0; 9223372036854775807
            integer        | int(8) zerofill      | 0; 12
            smallint       | year                 | 0; 1901
            boolean        | tinyint(1)           | TRUE; FALSE
            boolean        | bit(1)               | TRUE; FALSE
            bit(3)         | bit(3)               | b'001'; b'100'
            numeric(12, 4) | decimal(10, 2)       | 0; -0.5; 12345678.91
            numeric        | decimal(10, 2)       | 0; -0.5; 12.500
            integer        | decimal(12, 2)       | 0; -7
            numeric(20)    | bigint unsigned      | 18446744073709551615
            float8         | double               | 0; 0.1; -12345.678
            real           | float                | 0; 0.1; 1.0000001
            text           | longtext             | ''; ' '; 'é😀'
            varchar(5)     | varchar(5) CHARSET latin1 | 'é€'; 'a '
            char(5)        | char(5)              | ''; 'a  '; ' a'
            text           | enum('b', 'a')       | 'a'; 'b'
            uuid           | char(36)             | '123e4567-e89b-12d3-a456-426614174000'
            bytea          | varbinary(9)         | ''; 'ab'
            jsonb          | json                 | 'null'; '{"a": [1, true], "bb": "é"}'
            date           | date                 | '0001-01-01'; '9999-12-31'
            time           | time(6)              | '00:00:00'; '10:00:00.5'; '24:00:00'
            timestamp      | datetime(6)          | '2024-03-10 02:30:00'; '2024-03-10 02:30:00.120'
            timestamp      | datetime             | '1999-12-31 23:59:59.5'; '2024-03-10 02:30:00.499999'
            timestamp(3)   | datetime(6)          | '2024-12-31 23:59:59.9995'; '2024-03-10 02:30:00.000499'
            timestamptz    | timestamp(6) NULL    | '2024-11-03 05:30:00'; '2024-11-03 06:30:00.000001'
            """;

    private static final int FLOATS = 2_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void migratedValuesPrintAlike(AnyEngine engine) throws SQLException {
        List<List<String>> pairs = MIGRATIONS
                .lines()
                .map(Splitter.on('|').trimResults()::splitToList)
                .toList();
        try (AnyDatabase source = AnyEngine.POSTGRESQL.create(folder);
                AnyDatabase target = engine.create(folder);
                Sessions sources = source.sessions("");
                Sessions targets = target.sessions("")) {
            source.execute("SET TimeZone = 'UTC'");
            target.execute("SET time_zone = '+00:00'"
                    + (engine == AnyEngine.MARIADB ? ", sql_mode = 'TIME_ROUND_FRACTIONAL'" : ""));
            Both<Session> sessions = new Both<>(sources.on(Side.SOURCE), targets.on(Side.TARGET));
            Both<Table> tables = Both.of(side -> {
                ValueTable values = new ValueTable(
                        List.of(),
                        pairs.stream()
                                .map(pair -> {
                                    List<String> literals = Splitter.on("; ").splitToList(pair.get(2));
                                    return new ValueTable.Type(pair.get(side.ordinal()), literals, literals, List.of());
                                })
                                .toList());
                AnyDatabase database = side == Side.SOURCE ? source : target;
                database.execute(values.create("migrated"));
                IntStream.range(0, values.rows()).forEach(row -> database.execute(values.insert("migrated", row)));
                return AnyDatabase.describe(sessions.on(side), "migrated");
            });
            SoftAssertions softly = new SoftAssertions();
            for (int i = 0; i < pairs.size(); i++) {
                int position = i + 1;
                Both<Column> columns = tables.map(table -> table.columns().get(position));
                Both<List<String>> printed = Both.of(side -> PrintedValues.of(
                        sessions.on(side),
                        tables.on(side),
                        columns.on(side),
                        peer(columns.on(side).type(), columns.on(side.other()).type())));
                softly.assertThat(printed.target()).as(pairs.get(i).toString()).isEqualTo(printed.source());
            }
            softly.assertAll();
        }
    }

    @ParameterizedTest
    @EnumSource
    void randomFloatsAndTheirNeighboursStayApart(AnyEngine engine) throws SQLException {
        List<Row> rows = randomFloats();
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            String columns =
                    " (id INT PRIMARY KEY, d DOUBLE PRECISION, f " + (engine.isMySqlFamily() ? "FLOAT" : "REAL") + ")";
            database.execute("CREATE TABLE bound" + columns, "CREATE TABLE scripted" + columns);
            Session session = sessions.on(Side.SOURCE, Access.WRITE);
            Table bound = AnyDatabase.describe(session, "bound");
            Table scripted = AnyDatabase.describe(session, "scripted");
            session.write(
                    rows.stream().map(row -> AnyDatabase.insert(bound, row)).toList());
            session.commit();
            // Derby compiles each statement to a class.
            List<Row> some = rows.subList(0, engine == AnyEngine.DERBY ? 50 : 400);
            session.write(some.stream()
                    .map(row -> Sql.of(AnyDatabase.insert(scripted, row).render(session.dialect()::literal)))
                    .toList());

            assertThat(AnyDatabase.read(session, bound)).isEqualTo(rows);
            assertThat(AnyDatabase.read(session, scripted)).isEqualTo(some);
            if (session.dialect().digests().isPresent()) {
                for (int i = 1; i <= 2; i++) {
                    Column column = bound.columns().get(i);
                    List<String> printed =
                            PrintedValues.of(session, bound, column, new ColumnType.Peer(column.type(), false, null));
                    for (int row = 0; row < rows.size(); row++) {
                        String value = rows.get(row).get(i);
                        assertThat(Double.parseDouble(printed.get(row)))
                                .isEqualTo(i == 1 ? Double.parseDouble(value) : Float.parseFloat(value));
                    }
                }
            }
        }
    }

    private static List<Row> randomFloats() {
        Random random = new Random(1);
        List<Row> rows = new ArrayList<>();
        while (rows.size() < FLOATS) {
            // Half of them have exponents of everyday size, which engines print in another way.
            boolean everyday = random.nextBoolean();
            double wide = Math.scalb(
                    random.nextGaussian(), everyday ? random.nextInt(-60, 60) : random.nextInt(-1_000, 1_000));
            float narrow = (float) Math.scalb(random.nextGaussian(), random.nextInt(-100, 100));
            rows.add(Row.of(Integer.toString(rows.size()), Numbers.ofDouble(wide), Numbers.ofFloat(narrow)));
            rows.add(Row.of(
                    Integer.toString(rows.size()),
                    Numbers.ofDouble(Math.nextUp(wide)),
                    Numbers.ofFloat(Math.nextUp(narrow))));
        }
        return rows;
    }

    private static ColumnType.Peer peer(ColumnType own, ColumnType other) {
        boolean finer = own.kind().isTimestamp() && own.scale() > other.scale();
        return new ColumnType.Peer(other, false, finer ? new Times.Rounding(other.scale(), false) : null);
    }
}
