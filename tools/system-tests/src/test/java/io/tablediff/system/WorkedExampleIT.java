package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.testkit.Engine;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WorkedExampleIT {

    @ParameterizedTest
    @EnumSource(Engine.class)
    void findsAndRepairsOneDifferenceOfEachKind(Engine engine) throws IOException {
        try (Pair pair = Pair.workedExample(engine)) {
            Launch.Outcome compared = pair.run("Tables=words").finish().expect(1, "different");
            assertThat(compared.counts("sourceRows", "targetRows", "changed", "sourceOnly", "targetOnly"))
                    .containsExactly(3L, 3L, 1L, 1L, 1L);
            assertThat(Pair.words(pair.target())).containsExactly("1 HELLO", "2 world", "4 good");

            Launch.Outcome repaired = pair.run("Tables=words", "Delete From Target=true")
                    .repairing()
                    .finish()
                    .expect(0, "repaired");
            assertThat(repaired.records("undo.jsonl")).hasSize(3);
            assertThat(Pair.words(pair.target())).containsExactly("1 HELLO", "2 WORLD", "3 good");

            pair.run("Tables=words").finish().expect(0, "equal");
        }
    }
}
