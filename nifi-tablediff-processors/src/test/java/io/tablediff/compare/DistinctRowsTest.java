package io.tablediff.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctRowsTest {
    @ParameterizedTest
    @ValueSource(longs = {20_000, 20_000_000})
    void keepsTheLastRowOfEachKeyInMemoryAndOnDisk(long memoryBytes) {
        List<Row> kept = new ArrayList<>();
        try (DistinctRows rows = new DistinctRows(row -> row.first(1), memoryBytes)) {
            Stream.of("old", "new")
                    .forEach(age -> IntStream.range(0, 5_000).forEach(key -> rows.add(Row.of("k" + key, age))));
            rows.inBatches(100, kept::addAll);
        }
        assertThat(kept).hasSize(5_000).doesNotHaveDuplicates().allMatch(row -> "new".equals(row.get(1)));
    }
}
