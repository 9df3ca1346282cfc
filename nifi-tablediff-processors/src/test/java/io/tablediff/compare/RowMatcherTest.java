package io.tablediff.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.model.ValueKind;
import io.tablediff.plan.TableMatch;
import io.tablediff.settings.ColumnRules;
import io.tablediff.settings.Equality;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowMatcherTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void spillingToDiskChangesNoAnswer(boolean keyed) {
        ColumnType text = ColumnType.of("text", ValueKind.TEXT).build();
        Table table = new Table(
                new TableName("", "t"),
                null,
                Stream.of("k", "v")
                        .map(name -> new Column(name, name, text, true, Set.of()))
                        .toList(),
                List.of(),
                0,
                true);
        TableMatch match = new TableMatch(
                new Both<>(table, table),
                new ColumnRules(List.of(), Map.of(), Equality.STRICT, null),
                keyed ? List.of("k") : List.of());
        Random random = new Random(1);
        List<Difference> rows = new ArrayList<>();
        for (Side side : Side.values()) {
            (keyed ? random.ints(0, 4_000).distinct() : random.ints(0, 900))
                    .limit(3_000)
                    .forEach(key -> rows.add(
                            Difference.onlyOn(side, Row.of("k" + key, random.nextBoolean() ? null : "\u00e9"))));
        }
        Collections.shuffle(rows, random);
        List<Set<Difference>> answers = Stream.of(Long.MAX_VALUE, 15_000L)
                .<Set<Difference>>map(memory -> {
                    Set<Difference> found = new HashSet<>();
                    try (RowMatcher matcher = new RowMatcher(
                            match, row -> assertThat(found.add(row)).isTrue(), memory, 0)) {
                        rows.forEach(matcher::add);
                        matcher.finish();
                    }
                    return found;
                })
                .toList();
        assertThat(answers.getLast()).hasSizeGreaterThan(1_000).isEqualTo(answers.getFirst());
    }
}
