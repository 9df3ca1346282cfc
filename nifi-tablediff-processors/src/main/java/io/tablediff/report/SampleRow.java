package io.tablediff.report;

import io.tablediff.diff.DiffRecord;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One differing row, cut to a size that can be shown. */
record SampleRow(
        DiffKind kind,
        String heading,
        List<Field> fields,
        @Nullable String omitted) {
    private static final int MOST_FIELDS = 10;

    record Field(String name, boolean key, boolean changed, List<ShownValue> sides) {}

    static SampleRow of(DiffRecord row) {
        Set<String> names = Objects.requireNonNull(row.source() != null ? row.source() : row.target())
                .keySet();
        Set<String> changed = Set.copyOf(row.changedColumns());
        Set<String> shown = names.stream()
                .sorted(Comparator.comparing((String name) -> !row.key().containsKey(name))
                        .thenComparing(name -> !changed.contains(name)))
                .limit(MOST_FIELDS)
                .collect(Collectors.toSet());
        Both<Long> copies = row.copies();
        return new SampleRow(
                row.kind(),
                copies == null
                        ? Words.of(row.kind())
                        : "copies: " + copies.source() + " in source, " + copies.target() + " in target",
                names.stream()
                        .filter(shown::contains)
                        .map(name -> field(row, name, changed.contains(name)))
                        .toList(),
                names.size() > MOST_FIELDS ? Words.count(names.size() - MOST_FIELDS, "more column") : null);
    }

    private static Field field(DiffRecord row, String name, boolean changed) {
        int focus = changed ? Arrays.mismatch(characters(row.source(), name), characters(row.target(), name)) : 0;
        return new Field(
                name,
                row.copies() == null && row.key().containsKey(name),
                changed,
                List.of(value(row, Side.SOURCE, name, focus), value(row, Side.TARGET, name, focus)));
    }

    private static ShownValue value(DiffRecord row, Side side, String name, int focus) {
        Map<String, @Nullable String> values = row.values(side);
        return values == null ? ShownValue.ABSENT : ShownValue.of(values.get(name), focus);
    }

    private static char[] characters(@Nullable Map<String, @Nullable String> values, String name) {
        return Objects.requireNonNullElse(values == null ? null : values.get(name), "")
                .toCharArray();
    }
}
