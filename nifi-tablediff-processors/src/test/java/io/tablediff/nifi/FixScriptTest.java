package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.testkit.Engine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What fix.sql tells the person who runs it. */
class FixScriptTest {
    @ParameterizedTest
    @EnumSource(Engine.class)
    void itCountsWhatTookEffectAndFailsWhereRowsWereLeft(Engine engine) {
        try (Tables tables = Tables.on(engine).numbered(250)) {
            tables.target()
                    .execute(
                            "UPDATE t SET v = 0 WHERE id <= 240",
                            "DELETE FROM t WHERE id > 245",
                            "INSERT INTO t VALUES (300, 0), (301, 0)");
            FlowResult compared = tables.flow()
                    .withAllDeletes()
                    .set("Max Update Percent", "100")
                    .compare();
            tables.target().execute("UPDATE t SET v = -1 WHERE id IN (7, 8, 300)", "INSERT INTO t VALUES (250, -1)");

            assertThatThrownBy(() -> FixScripts.run(tables.target(), compared))
                    .hasMessageContaining("243 of 247 statements took effect. Rows left: 4");
            assertThat(tables.inTarget("SELECT id FROM t WHERE id <> v ORDER BY id"))
                    .isEqualTo("[[7], [8], [250], [300]]");

            tables.target().execute("UPDATE t SET v = 0 WHERE id IN (7, 8, 300)", "DELETE FROM t WHERE id = 250");
            assertThat(FixScripts.run(tables.target(), compared))
                    .contains("4 of 247 statements took effect. Rows left: 0");
            assertThat(FixScripts.run(tables.target(), compared))
                    .contains("0 of 247 statements took effect. Rows left: 0");
            tables.assertSame("SELECT * FROM t ORDER BY id");
        }
    }
}
