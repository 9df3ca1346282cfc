package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A trigger on t adds each inserted amount to a balance, which the source has already counted. */
class TargetTriggersTest {
    private static final String BALANCE = "SELECT total FROM account";

    private static Tables withMissingPayment(Engine engine) {
        Tables tables = Tables.on(engine)
                .both(
                        "CREATE TABLE account (id INT PRIMARY KEY, total INT)",
                        "CREATE TABLE t (id INT PRIMARY KEY, account INT, amount INT, FOREIGN KEY (account) REFERENCES account (id))",
                        "INSERT INTO account VALUES (1, 30)",
                        "INSERT INTO t VALUES (1, 1, 10)");
        tables.source().execute("INSERT INTO t VALUES (2, 1, 20)");
        String add = "UPDATE account SET total = total + NEW.amount";
        tables.target()
                .execute(
                        engine == Engine.POSTGRESQL
                                ? List.of(
                                        "CREATE FUNCTION book() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN " + add
                                                + "; RETURN NEW; END$$",
                                        "CREATE TRIGGER booking AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION book()")
                                : List.of("CREATE TRIGGER booking AFTER INSERT ON t FOR EACH ROW " + add));
        return tables;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void unsetNothingIsWrittenInAnyWay(Engine engine) {
        try (Tables tables = withMissingPayment(engine)) {
            tables.source().execute("UPDATE t SET amount = 11 WHERE id = 1");
            FlowResult compared = tables.flow().compare();

            for (FlowResult result : List.of(
                    tables.flow().repair(),
                    tables.flow().apply(compared.file("differences.jsonl")),
                    tables.flow().set("Dry Run", "true").repair())) {
                assertThat(result.records("failed")).hasSize(2);
                assertThat(result.content("failed")).contains("booking", "Target Triggers");
            }
            assertThat(compared.file("fix.sql").lines().skip(1).findFirst().orElseThrow())
                    .contains("booking", "Target Triggers");
            assertThatThrownBy(() -> FixScripts.run(tables.target(), compared))
                    .hasMessageContaining("0 of 2 statements");
            assertThat(tables.inTarget("SELECT id, amount FROM t")).isEqualTo("[[1, 10]]");
        }
    }

    @Test
    void aTriggerThatWouldNotFireStopsNothing() {
        try (Tables tables = withMissingPayment(Engine.MARIADB)) {
            tables.source().execute("DELETE FROM t WHERE id = 2", "UPDATE t SET amount = 11");

            assertThat(tables.flow().repair().table().status()).isEqualTo(Status.REPAIRED);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE RULE booking AS ON INSERT TO part DO ALSO UPDATE account SET total = 0",
                "CREATE TRIGGER booking AFTER INSERT ON part FOR EACH ROW EXECUTE FUNCTION book()"
            })
    void rulesAndTheTriggersOfPartitionsAndOfTablesUnderAViewCount(String create) {
        try (Tables tables = withMissingPayment(Engine.POSTGRESQL)) {
            tables.target()
                    .execute(
                            "DROP TABLE t",
                            "CREATE TABLE whole (id INT PRIMARY KEY, account INT, amount INT) PARTITION BY RANGE (id)",
                            "CREATE TABLE part PARTITION OF whole DEFAULT",
                            "CREATE VIEW t AS SELECT * FROM whole",
                            create);

            assertThat(tables.flow().repair().content("failed")).contains("booking");
            assertThat(tables.inTarget("SELECT * FROM t")).isEqualTo("[]");
        }
    }

    @Test
    void aTriggerThatMySqlHidesIsNoticedBeforeTheCommit() {
        try (Tables tables = withMissingPayment(Engine.MYSQL);
                LimitedAccount account = LimitedAccount.in(tables, "SELECT, INSERT, UPDATE, DELETE ON t")) {
            FlowResult result = account.flow().repair();

            assertThat(result.content("failed")).contains("Target Triggers");
            assertThat(result.flowFiles("undo")).isEmpty();
            assertThatThrownBy(
                            () -> FixScripts.run(tables.target(), account.flow().compare()))
                    .hasMessageContaining("trigger would fire");
            assertThat(tables.inTarget(BALANCE)).isEqualTo("[[30]]");

            tables.target().execute("DROP TRIGGER booking");
            assertThat(account.flow().repair().table().status()).isEqualTo(Status.REPAIRED);
        }
    }

    @Test
    void suspendKeepsTriggersStillInARepairItsUndoAndAScript() {
        try (Tables tables = withMissingPayment(Engine.POSTGRESQL)) {
            TestFlow flow = tables.flow().set("Target Triggers", "Suspend");

            FlowResult result = flow.repair();
            tables.assertSame("SELECT * FROM t ORDER BY id");
            assertThat(flow.apply(result.content("undo")).records("applied")).hasSize(1);
            FixScripts.run(tables.target(), flow.compare());
            tables.assertSame("SELECT * FROM t ORDER BY id");
            assertThat(tables.inTarget(BALANCE)).isEqualTo("[[30]]");

            // On the same pooled connections, which shows that the suspension ended with its transaction.
            tables.source().execute("INSERT INTO t VALUES (3, 1, 5)");
            flow.set("Target Triggers", "Fire").repair();
            assertThat(tables.inTarget(BALANCE)).isEqualTo("[[35]]");
        }
    }

    @Test
    void suspendLetsNoBrokenReferenceIn() {
        try (Tables tables = withMissingPayment(Engine.POSTGRESQL)) {
            tables.source()
                    .execute(
                            "INSERT INTO account VALUES (2, 0)",
                            "INSERT INTO t VALUES (3, 2, 0)",
                            "DELETE FROM t WHERE id = 1");
            tables.target()
                    .execute(
                            "CREATE TABLE receipt (t INT REFERENCES t)",
                            "INSERT INTO receipt VALUES (1)",
                            "CREATE TRIGGER unbooking AFTER DELETE ON t FOR EACH ROW EXECUTE FUNCTION book()");
            TestFlow flow = tables.flow().withAllDeletes().set("Target Triggers", "Suspend");

            assertThatThrownBy(() -> FixScripts.run(tables.target(), flow.compare()))
                    .hasMessageContaining("reference would be broken");
            assertThat(tables.inTarget("SELECT id FROM t")).isEqualTo("[[1]]");

            assertThat(flow.repair().content("failed"))
                    .contains("rows of public.receipt without", "row of public.account");
            assertThat(tables.inTarget("SELECT id FROM t ORDER BY id")).isEqualTo("[[1], [2]]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | ALTER TABLE t ENABLE ALWAYS TRIGGER booking | would fire all the same
            POSTGRESQL | ALTER TABLE t ADD UNIQUE (amount) DEFERRABLE | would go unchecked
            MARIADB    | DO 0                                        | cannot suspend
            """)
    void suspendIsRefusedWhereItWouldNotHold(Engine engine, String change, String cause) {
        try (Tables tables = withMissingPayment(engine)) {
            tables.target().execute(change);

            assertThat(tables.flow().set("Target Triggers", "Suspend").repair().content("failed"))
                    .contains(cause);
            assertThat(tables.inTarget(BALANCE)).isEqualTo("[[30]]");
        }
    }

    @Test
    void suspendNamesTheRightThatItLacks() {
        try (Tables tables = withMissingPayment(Engine.POSTGRESQL);
                LimitedAccount account = LimitedAccount.in(tables, "ALL ON t")) {
            assertThat(account.flow().set("Target Triggers", "Suspend").repair().content("failed"))
                    .contains("lacks the right", "session_replication_role");
        }
    }

    @Test
    void fireMendsTheTablesWithTriggersFirst() {
        try (Tables tables = withMissingPayment(Engine.MYSQL).both("CREATE TABLE copy (id INT PRIMARY KEY)")) {
            tables.source().execute("INSERT INTO copy VALUES (2)");
            tables.target()
                    .execute(
                            "UPDATE account SET total = 10",
                            "CREATE TRIGGER copying AFTER INSERT ON t FOR EACH ROW INSERT INTO copy VALUES (NEW.id)");

            FlowResult result = tables.flow()
                    .set("Tables", "*")
                    .set("Target Triggers", "Fire")
                    .repair();

            assertThat(result.summary().status()).as(result.content("failed")).isEqualTo(Status.REPAIRED);
            assertThat(tables.inTarget(BALANCE)).isEqualTo("[[30]]");
        }
    }

    private static Tables withStampingTrigger(String key) {
        Tables tables = Tables.on(Engine.MYSQL)
                .both("CREATE TABLE t (id INT " + key + ", created DATETIME, touched TIMESTAMP NULL ON UPDATE NOW())");
        tables.source().execute("INSERT INTO t VALUES (1, '2001-01-01', '2002-02-02')");
        tables.target()
                .execute(
                        "INSERT INTO t VALUES (2, '2003-03-03', '2004-04-04')",
                        "CREATE TRIGGER stamp BEFORE INSERT ON t FOR EACH ROW SET NEW.created = NOW()");
        return tables;
    }

    @ParameterizedTest
    @ValueSource(strings = {"touched", "created"})
    void fireOverrulesAnInsertTriggerInARepairAndItsUndo(String excluded) {
        try (Tables tables = withStampingTrigger("PRIMARY KEY")) {
            String before = tables.inTarget("SELECT * FROM t");
            TestFlow flow = tables.flow()
                    .withAllDeletes()
                    .set("Target Triggers", "Fire")
                    .set("Excluded Columns", excluded);

            FlowResult result = flow.repair();
            assertThat(result.table().status()).as(result.content("failed")).isEqualTo(Status.REPAIRED);

            assertThat(flow.apply(result.content("undo")).records("applied")).hasSize(2);
            assertThat(tables.inTarget("SELECT * FROM t")).isEqualTo(before);
        }
    }

    @Test
    void anUndoFailsIfItCannotBringBackAnExcludedValue() {
        try (Tables tables = withStampingTrigger("")) {
            TestFlow flow = tables.flow()
                    .withAllDeletes()
                    .set("Target Triggers", "Fire")
                    .set("Excluded Columns", "created");

            FlowResult undone = flow.apply(flow.repair().content("undo"));

            assertThat(undone.content("failed")).contains("stored another value in [created]", "stamp");
            assertThat(tables.inTarget("SELECT id FROM t")).isEqualTo("[]");
        }
    }

    @Test
    void aRowWhoseParentTableIsRefusedSaysSo() {
        try (Tables tables = withMissingPayment(Engine.MARIADB)
                .both("CREATE TABLE receipt (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id))")) {
            tables.source().execute("INSERT INTO receipt VALUES (1, 1), (2, 2)");

            assertThat(tables.flow().set("Tables", "*").repair().content("failed"))
                    .contains("t, which was not repaired");
            assertThat(tables.inTarget("SELECT id FROM receipt")).isEqualTo("[[1]]");
        }
    }

    @Test
    void aFailureUnderFireNamesTheTrigger() {
        try (Tables tables = withMissingPayment(Engine.MYSQL)) {
            tables.target()
                    .execute("CREATE TRIGGER copying AFTER INSERT ON t FOR EACH ROW INSERT INTO account VALUES (1, 0)");

            assertThat(tables.flow().set("Target Triggers", "Fire").repair().content("failed"))
                    .contains("Duplicate entry", "copying")
                    .doesNotContain("Suspend");
        }
    }
}
