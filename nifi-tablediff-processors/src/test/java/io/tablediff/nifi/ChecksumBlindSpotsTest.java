package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.model.Side;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a catalog declares, an encoding or a type's text must not make different rows pass for equal. */
class ChecksumBlindSpotsTest {
    /** Stores 64 bits and prints the lower 32, as PostGIS's box2d prints fewer digits than it stores. */
    private static final String LOSSY_TYPE = """
            CREATE TYPE lossy;
            CREATE FUNCTION lossy_in(cstring) RETURNS lossy LANGUAGE internal IMMUTABLE STRICT AS 'int8in';
            CREATE FUNCTION lossy_out(lossy) RETURNS cstring LANGUAGE internal IMMUTABLE STRICT AS 'int4out';
            CREATE FUNCTION lossy_send(lossy) RETURNS bytea LANGUAGE internal IMMUTABLE STRICT AS 'int8send';
            CREATE TYPE lossy (INPUT = lossy_in, OUTPUT = lossy_out, SEND = lossy_send, LIKE = int8)""";

    /** A child without a counterpart on the other side is compared through its parent. */
    private static final String RENAME_CHILD = "ALTER TABLE child RENAME TO other_child";

    @ParameterizedTest
    @CsvSource({
        "LATIN1, UTF8, ZÃ¼rich, Zürich, 1",
        "UTF8, LATIN1, Zürich, ZÃ¼rich, 1",
        "LATIN1, WIN1251, äîì, дом, 1",
        "SQL_ASCII, LATIN1, café, cafÃ©, 1",
        "LATIN1, UTF8, Zürich, Zürich, 0"
    })
    void textIsHashedByItsCharactersAndNotItsStoredBytes(
            String sourceEncoding, String targetEncoding, String sourceText, String targetText, int changed)
            throws SQLException {
        TestDatabase server = Scratch.emptied(Engine.POSTGRESQL, Side.SOURCE);
        try (TestFlow flow = new TestFlow(
                holding(server, sourceEncoding, sourceText), holding(server, targetEncoding, targetText))) {
            FlowResult result = flow.set("Tables", "t").compare();
            assertThat(result.table().differences()).isEqualTo(new Counts(changed, 0, 0));
            assertThat(result.flowFiles("mismatch")).hasSize(changed);
        } finally {
            Stream.of(sourceEncoding, targetEncoding)
                    .forEach(encoding -> server.execute("DROP DATABASE " + name(server, encoding) + " WITH (FORCE)"));
        }
    }

    @Test
    void aNullInAColumnDeclaredNotNullHidesNoEdit() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE TABLE t (id INT PRIMARY KEY, email TEXT NOT NULL, amount INT)",
                        "CREATE TABLE child () INHERITS (t)",
                        "ALTER TABLE child ALTER email DROP NOT NULL",
                        "INSERT INTO child VALUES (1, NULL, 2)")) {
            tables.target().execute("UPDATE child SET amount = 999", RENAME_CHILD);
            assertThat(tables.flow().set("Key Columns", "id").compare().keys("changed"))
                    .containsExactly(List.of("1"));
        }
    }

    @Test
    void aForeignTableMayHoldNullWhateverItDeclares() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both("CREATE EXTENSION file_fdw", "CREATE SERVER files FOREIGN DATA WRAPPER file_fdw")) {
            String create =
                    "CREATE FOREIGN TABLE t (email TEXT NOT NULL, amount INT) SERVER files OPTIONS (program 'echo ,%d', format 'csv')";
            tables.source().execute(create.formatted(2));
            tables.target().execute(create.formatted(999));
            assertThat(tables.flow().compare().table().differences()).isEqualTo(new Counts(0, 1, 1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(NULL, 1, 0)", "(50, NULL, 0)"})
    void rangesHoldRowsWithANullInAKeyDeclaredNotNull(String row) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE TABLE t (a INT NOT NULL, b INT NOT NULL, v INT, UNIQUE (a, b))",
                        "INSERT INTO t SELECT n / 10, n % 10, 0 FROM generate_series(1, 1000) n",
                        "CREATE TABLE child () INHERITS (t)",
                        "ALTER TABLE child ALTER a DROP NOT NULL, ALTER b DROP NOT NULL")) {
            tables.source().execute("INSERT INTO child VALUES " + row, RENAME_CHILD);
            FlowResult result = tables.flow().set("Chunk Size", "100").compare();
            assertThat(result.table().differences()).isEqualTo(new Counts(0, 1, 0));
            assertThat(result.table().sourceRows()).isEqualTo(1_001);
        }
    }

    @Test
    void valuesThatPrintAlikeAreToldApartByTheirBytes() {
        try (Tables tables =
                Tables.on(Engine.POSTGRESQL).both(LOSSY_TYPE, "CREATE TABLE t (id INT PRIMARY KEY, v lossy)")) {
            tables.source().execute("INSERT INTO t VALUES (1, '4294967297'), (2, '4294967298'), (3, '3'), (4, NULL)");
            tables.target().execute("INSERT INTO t VALUES (1, '1'), (2, '4294967298'), (3, '3'), (4, NULL)");
            assertThat(tables.flow().compare().keys("changed")).containsExactly(List.of("1"));

            tables.target().execute("UPDATE t SET v = '30' WHERE id = 3");
            FlowResult repair = tables.flow().repair();
            assertThat(repair.content("failed")).hasLineCount(1).contains("does not fit column v");
            assertThat(tables.flow().compare().keys("changed")).containsExactly(List.of("1"));
        }
    }

    /** The extension seg prints six of its digits and has no binary form. That of a container holds type ids. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "seg          | 1.2345671    | 1.2345679",
                "seg[]        | {1.2345671}  | {1.2345679}",
                "wrapped      | 4294967297   | 1",
                "lossy[]      | {4294967297} | {1}",
                "holds_lossy  | (4294967297) | (1)"
            })
    void aTypeWhoseTextMayLoseSomethingIsNeverEqualByThatText(String type, String source, String target) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE EXTENSION seg",
                        LOSSY_TYPE,
                        "CREATE DOMAIN wrapped AS lossy",
                        "CREATE TYPE holds_lossy AS (v wrapped)",
                        "CREATE TABLE t (id INT PRIMARY KEY, v " + type + ")")) {
            tables.source().execute("INSERT INTO t VALUES (1, '" + source + "')");
            tables.target().execute("INSERT INTO t VALUES (1, '" + target + "')");
            TableSummary table = tables.flow().compare().table();
            if (type.equals("wrapped")) {
                assertThat(table.changed()).isEqualTo(1);
            } else {
                assertThat(table.error()).contains("\"v\" has the type " + type, "Excluded Columns");
                assertThat(tables.flow()
                                .set("Excluded Columns", "v")
                                .compare()
                                .table()
                                .status())
                        .isEqualTo(Status.EQUAL);
            }
        }
    }

    @Test
    void paddingThatTheDriverAddsDoesNotCount() {
        TestDatabase source = Scratch.emptied(Engine.MYSQL, Side.SOURCE);
        TestDatabase target = Scratch.emptied(Engine.MYSQL, Side.TARGET);
        String create = "CREATE TABLE t (id INT PRIMARY KEY, c CHAR(5), e ENUM('x', 'long'), v INT)";
        source.execute(create, "INSERT INTO t VALUES (1, 'a', 'x', 1), (2, 'b', 'x', 2)");
        target.execute(create, "INSERT INTO t VALUES (1, 'a', 'x', 1), (2, 'b', 'x', 3)");
        TestPool padding = new TestPool(source.url() + "&padCharsWithSpace=true", source.user(), source.password());
        try (TestFlow flow = new TestFlow(padding, TestPool.of(target)).set("Tables", "t")) {
            FlowResult result = flow.repair();
            assertThat(result.keys("changed")).containsExactly(List.of("2"));
            assertThat(result.table().status()).isEqualTo(Status.REPAIRED);
        }
    }

    /** A new database in this encoding, whose table t has one row. */
    private static TestPool holding(TestDatabase server, String encoding, String text) throws SQLException {
        String name = name(server, encoding);
        server.execute("CREATE DATABASE " + name + " ENCODING '" + encoding + "' TEMPLATE template0 LOCALE 'C'");
        String url = server.url().replace(server.name(), name);
        try (Connection connection = DriverManager.getConnection(url, server.user(), server.password());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, '" + text + "')");
        }
        return new TestPool(url, server.user(), server.password());
    }

    private static String name(TestDatabase server, String encoding) {
        return server.name() + "_" + encoding.toLowerCase(Locale.ROOT);
    }
}
