package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Constraints that a row-by-row repair trips over. The trap cases have more. */
class RealConstraintsTest {

    /** Mends the tables by a repair, takes that back, and mends them again by script. */
    private static void assertMended(Tables tables, String query) {
        String before = tables.inTarget(query);
        FlowResult result = tables.flow().withAllDeletes().repair();
        assertThat(result.summary().status()).as(result.content("failed")).isEqualTo(Status.REPAIRED);
        tables.assertSame(query);
        FlowResult undone = tables.flow().apply(result.content("undo"));
        assertThat(tables.inTarget(query)).as(undone.content("failed")).isEqualTo(before);
        FixScripts.run(tables.target(), tables.flow().compare());
        tables.assertSame(query);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void tablesThatNeedEachOtherAreFilled(Engine engine) {
        try (Tables tables = Tables.on(engine)
                .both(
                        "CREATE TABLE store (id INT PRIMARY KEY, manager INT NOT NULL UNIQUE)",
                        "CREATE TABLE staff (id INT PRIMARY KEY, store INT NOT NULL, FOREIGN KEY (store) REFERENCES store (id))")) {
            tables.source()
                    .execute(
                            "INSERT INTO store VALUES (1, 10), (2, 20)",
                            "INSERT INTO staff VALUES (10, 1), (11, 1), (20, 2)");
            tables.both("ALTER TABLE store ADD FOREIGN KEY (manager) REFERENCES staff (id)")
                    .flow()
                    .set("Tables", "*");

            assertMended(tables, "SELECT id, manager FROM store UNION SELECT id, store FROM staff ORDER BY 1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aCircleBringsNoBrokenReferenceWithIt(Engine engine) {
        try (Tables tables =
                Tables.on(engine).both("CREATE TABLE t (id INT PRIMARY KEY, partner INT NOT NULL, city INT)")) {
            tables.source().execute("INSERT INTO t VALUES (1, 2, NULL), (2, 1, 7)");
            tables.target()
                    .execute(
                            "CREATE TABLE city (id INT PRIMARY KEY)",
                            "ALTER TABLE t ADD FOREIGN KEY (partner) REFERENCES t (id), ADD FOREIGN KEY (city) REFERENCES city (id)");

            assertThat(tables.flow().repair().records("failed")).hasSize(2);
            assertThatThrownBy(
                            () -> FixScripts.run(tables.target(), tables.flow().compare()))
                    .hasMessageMatching("(?s).*(foreign key|reference would be broken).*");
            assertThat(tables.inTarget("SELECT * FROM t")).isEqualTo("[]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MYSQL      | v VARCHAR(9) NOT NULL, UNIQUE (v(2))                           | 'aa1' | 'bb1' | 'bb2' | 'aa2'
            MARIADB    | v VARCHAR(9) NOT NULL, UNIQUE (v(2))                           | 'aa1' | 'bb1' | 'bb2' | 'aa2'
            MYSQL      | v INT NOT NULL, UNIQUE ((CONCAT(ABS(v), 'x''y')))              | 1     | 2     | -2    | -1
            MARIADB    | v INT NOT NULL, w INT AS (ABS(v)) STORED, UNIQUE (w)           | 1     | 2     | -2    | -1
            POSTGRESQL | v INT NOT NULL, EXCLUDE (abs(v) WITH =)                        | 1     | 2     | -2    | -1
            POSTGRESQL | v INT4RANGE NOT NULL, EXCLUDE USING gist (v WITH &&)           | '[0,5)' | '[5,9)' | '[6,8)' | '[1,3)'
            POSTGRESQL | v BOOLEAN NOT NULL, EXCLUDE (v WITH =) WHERE (v)               | true  | false | false | true
            POSTGRESQL | v JSONB, EXCLUDE ((v->>'k') WITH =) WHERE (v ? 'k')            | jsonb_build_object('k', 1) | jsonb_build_object('k', 2) | jsonb_build_object('k', '2') | jsonb_build_object('k', '1')
            """)
    void rowsSwapPlacesThatOnlyTheDatabaseCanCompute(
            Engine engine, String definition, String first, String second, String firstBefore, String secondBefore) {
        try (Tables tables = Tables.on(engine).both("CREATE TABLE t (id INT PRIMARY KEY, " + definition + ")")) {
            String insert = "INSERT INTO t (id, v) VALUES (1, %s), (2, %s)";
            tables.source().execute(insert.formatted(first, second));
            tables.target().execute(insert.formatted(firstBefore, secondBefore));

            assertMended(tables, "SELECT * FROM t ORDER BY id");
        }
    }

    @Test
    void anIdentityThatCannotBeUpdatedFailsItsOwnRowsAlone() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both("CREATE TABLE t (code TEXT PRIMARY KEY, seq INT GENERATED ALWAYS AS IDENTITY)")) {
            tables.source().execute("INSERT INTO t (code) VALUES ('a'), ('b'), ('c')");
            tables.target().execute("INSERT INTO t (code) VALUES ('b'), ('a')");

            assertThatThrownBy(
                            () -> FixScripts.run(tables.target(), tables.flow().compare()))
                    .hasMessageContaining("1 of 3 statements");
            tables.target().execute("DELETE FROM t WHERE code = 'c'");
            FlowResult result = tables.flow().repair();

            assertThat(result.records("applied")).hasSize(1);
            assertThat(result.content("failed")).contains("GENERATED BY DEFAULT");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POSTGRESQL | START 1              | SERIAL                               | 40    | 41
            POSTGRESQL | START 1              | INT GENERATED ALWAYS AS IDENTITY     | 40000 | 40001
            POSTGRESQL | START 1 INCREMENT 10 | INT DEFAULT nextval('ids')           | 40    | 41
            POSTGRESQL | START 1 INCREMENT -1 MAXVALUE 1 | INT DEFAULT nextval('ids') | -40  | -41
            MARIADB    | START 1              | INT DEFAULT nextval(ids)             | 40    | 41
            H2         | START WITH 1         | INT GENERATED BY DEFAULT AS IDENTITY | 40    | 41
            """)
    void aSequenceIsMovedPastInsertedKeys(Engine engine, String sequence, String column, int inserted, int next) {
        for (boolean script : engine == Engine.H2 ? List.of(false) : List.of(false, true)) {
            try (Tables tables = Tables.on(engine)) {
                tables.source()
                        .execute(
                                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                                "INSERT INTO t VALUES (" + inserted + ", 0)");
                tables.target()
                        .execute(
                                "CREATE SEQUENCE ids " + sequence,
                                "CREATE TABLE t (id " + column + " PRIMARY KEY, v INT)");

                if (script) {
                    FixScripts.run(tables.target(), tables.flow().compare());
                } else {
                    tables.flow().repair();
                }
                tables.target().execute("INSERT INTO t (v) VALUES (1)");

                assertThat(tables.inTarget("SELECT id FROM t ORDER BY v"))
                        .isEqualTo("[[" + inserted + "], [" + next + "]]");
            }
        }
    }

    @Test
    void aSequenceNeverGoesBackAndWithoutTheRightNoKeyIsPutAheadOfIt() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                        .both("CREATE TABLE t (id SERIAL PRIMARY KEY)", "INSERT INTO t VALUES (5)");
                LimitedAccount account = LimitedAccount.in(tables, "ALL ON t")) {
            tables.source().execute("INSERT INTO t VALUES (2), (9)");

            assertThat(account.flow().repair().content("failed")).contains("sequence of column id");
            assertThat(tables.inTarget("SELECT id FROM t ORDER BY id")).isEqualTo("[[2], [5]]");

            tables.target().execute("ALTER SEQUENCE t_id_seq RESTART WITH 5000");
            FixScripts.run(tables.target(), tables.flow().compare());
            tables.target().execute("DELETE FROM t");
            assertThat(tables.flow().repair().table().status()).isEqualTo(Status.REPAIRED);
            assertThat(tables.inTarget("SELECT nextval('t_id_seq') >= 5000")).isEqualTo("[[t]]");
        }
    }

    @Test
    void aBatchThatADeferredConstraintStopsLeavesNoUndoRecord() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(2)) {
            tables.target()
                    .execute(
                            "DELETE FROM t",
                            "CREATE TABLE parent (id INT PRIMARY KEY)",
                            "INSERT INTO parent VALUES (1)",
                            "ALTER TABLE t ADD FOREIGN KEY (v) REFERENCES parent INITIALLY DEFERRED");

            FlowResult result = tables.flow().repair();

            assertThat(result.records("failed")).hasSize(1);
            assertThat(result.records("undo")).hasSize(1);
        }
    }

    @Test
    void undoRecordsOfSeveralRepairsWorkInAnyOrder() {
        try (Tables tables = Tables.on(Engine.H2).numbered(1)) {
            List<String> undo = new ArrayList<>();
            for (String change : List.of(
                    "UPDATE t SET v = 2",
                    "UPDATE t SET v = 3",
                    "INSERT INTO t VALUES (2, 2)",
                    "DELETE FROM t WHERE id = 2")) {
                tables.source().execute(change);
                undo.add(tables.flow().withAllDeletes().repair().content("undo"));
            }

            assertThat(tables.flow().apply(undo.toArray(String[]::new)).records("applied"))
                    .hasSize(4);
            assertThat(tables.inTarget("SELECT * FROM t")).isEqualTo("[[1, 1]]");
        }
    }

    @Test
    void aBadRowBeforeAnEnumsErrorValueFailsAlone() {
        try (Tables tables =
                Tables.on(Engine.MARIADB).both("CREATE TABLE t (id INT PRIMARY KEY, size ENUM('s') NOT NULL)")) {
            tables.source().execute("INSERT IGNORE INTO t VALUES (1, 's'), (2, 'x')");
            tables.target().execute("ALTER TABLE t ADD CONSTRAINT unlucky CHECK (id <> 1)");

            assertThat(tables.flow().repair().content("failed")).contains("unlucky");
            assertThat(tables.inTarget("SELECT id FROM t")).isEqualTo("[[2]]");
        }
    }
}
