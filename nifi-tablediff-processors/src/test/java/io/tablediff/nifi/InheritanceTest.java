package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL tables that inherit from others. */
class InheritanceTest {
    private static final String PARENT = "CREATE TABLE t (id INT PRIMARY KEY, label TEXT)";
    private static final String CHILD = "CREATE TABLE kid (wheels INT, PRIMARY KEY (id)) INHERITS (t)";
    private static final String ROWS =
            "SELECT t.tableoid::regclass, t.id, t.label, wheels FROM t LEFT JOIN kid USING (id) ORDER BY 2";

    private static Tables drifted() {
        Tables tables = Tables.on(Engine.POSTGRESQL).both(PARENT, CHILD, "INSERT INTO t VALUES (1, 'sled')");
        tables.source().execute("INSERT INTO kid VALUES (2, 'bike', 2), (3, 'trike', 3)");
        tables.target().execute("INSERT INTO kid VALUES (2, 'bkie', 2), (4, 'car', 4)");
        return tables;
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "*"})
    void aChildsRowsCountOnceAndAreMendedAndRestoredInTheChild(String selected) {
        try (Tables tables = drifted()) {
            String before = tables.inTarget(ROWS);

            FlowResult result =
                    tables.flow().set("Tables", selected).withAllDeletes().repair();

            assertThat(result.differences()).hasSize(3);
            tables.assertSame(ROWS);
            tables.flow().apply(result.content("undo"));
            assertThat(tables.inTarget(ROWS)).isEqualTo(before);
            tables.flow().apply(result.file("differences.jsonl"));
            tables.assertSame(ROWS);
        }
    }

    @Test
    void aParentsSettingsHoldForItsChildren() {
        try (Tables tables = drifted()) {
            assertThat(tables.flow()
                            .set("Excluded Columns", "t.label")
                            .compare()
                            .keys("changed"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "*"})
    void aFlatTargetGetsAllTheRows(String selected) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).both(PARENT)) {
            tables.source().execute(CHILD, "INSERT INTO t VALUES (1, 'sled')", "INSERT INTO kid VALUES (2, 'bike', 2)");

            assertThat(tables.flow().set("Tables", selected).repair().table().status())
                    .isEqualTo(Status.REPAIRED);
            tables.assertSame("SELECT * FROM t ORDER BY id");
        }
    }

    @Test
    void aFlatSourceMendsRowsWhereTheyLiveAndUndoKeepsTheChildsColumns() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).both(PARENT)) {
            tables.source().execute("INSERT INTO t VALUES (1, 'sled'), (2, 'bike')");
            tables.target().execute(CHILD, "INSERT INTO kid VALUES (2, 'bkie', 2), (4, 'car', 4)");
            String before = tables.inTarget(ROWS);

            FlowResult result = tables.flow().withAllDeletes().repair();

            assertThat(tables.inTarget(ROWS)).isEqualTo("[[t, 1, sled, null], [kid, 2, bike, 2]]");
            tables.flow().apply(result.content("undo"));
            assertThat(tables.inTarget(ROWS)).isEqualTo(before);
        }
    }

    @Test
    void aChildWithoutAKeyIsPairedByItsParents() {
        try (Tables tables = drifted().both("ALTER TABLE kid DROP CONSTRAINT kid_pkey")) {
            assertThat(tables.flow().repair().keys("changed")).containsExactly(List.of("2"));
            assertThat(tables.inTarget("SELECT label FROM kid ORDER BY id")).isEqualTo("[[bike], [trike], [car]]");
        }
    }

    @Test
    void aMissingRowIsNotPutIntoTheParentWhereTheChildrenDiffer() {
        try (Tables tables = drifted()) {
            tables.source().execute("CREATE TABLE other () INHERITS (t)");

            assertThat(tables.flow().repair().content("failed")).contains("different child tables");
            assertThat(tables.inTarget("SELECT id FROM ONLY t")).isEqualTo("[[1]]");
        }
    }
}
