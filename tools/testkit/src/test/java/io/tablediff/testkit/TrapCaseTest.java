package io.tablediff.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TrapCaseTest {
    @Test
    void everyCaseHasStatementsAndAnAnswerForEachOfItsPairs() {
        assertThat(TrapCase.all()).isNotEmpty().allSatisfy(trap -> {
            assertThat(trap.pairs()).isNotEmpty().allSatisfy(pair -> {
                assertThat(trap.sourceStatements(pair.source())).anyMatch(sql -> sql.contains(trap.name()));
                assertThat(trap.targetStatements(pair.target())).anyMatch(sql -> sql.contains(trap.name()));
                assertThat(trap.afterRepair(pair.target()).isEmpty())
                        .isEqualTo(trap.expect().byKind().values().stream().allMatch(List::isEmpty));
            });
        });
    }

    @Test
    void mariadbFallsBackToMysql() {
        TrapCase trap = TrapCase.named("uuid_key");

        assertThat(trap.sourceStatements(Engine.MARIADB))
                .isEqualTo(trap.sourceStatements(Engine.MYSQL))
                .isNotEqualTo(trap.sourceStatements(Engine.POSTGRESQL));
        assertThat(trap.settings()).containsEntry("Chunk Size", "2");
        assertThat(trap.expect().sourceOnly()).containsExactly(List.of("7fffffff-ffff-4fff-bfff-ffffffffffff"));
    }
}
