package io.tablediff.settings;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A comparison with its lists and conditions parsed. A run parses it once, and takes each table's share from it.
 *
 * @param comparison the settings as typed, which is the form that is stored
 */
public record ComparisonSpec(
        Comparison comparison,
        List<NameList.Entry> tables,
        Map<ColumnList, List<NameList.Entry>> columnLists,
        List<SqlConditions.Section> rowFilter,
        List<SqlConditions.Section> targetRowFilter,
        List<SqlConditions.Section> partitionConditions) {
    /** The properties that list columns. */
    public enum ColumnList {
        KEY("Key Columns", Comparison::keyColumns),
        EXCLUDED("Excluded Columns", Comparison::excludedColumns),
        MAPPING("Column Mapping", Comparison::columnMapping),
        TIMESTAMPS("Timestamp Columns", comparison -> comparison.changes().timestampColumns()),
        SOFT_DELETE("Soft Delete Column", comparison -> comparison.changes().softDeleteColumn());

        private final String property;

        @SuppressWarnings("ImmutableEnumChecker") // A getter holds no state.
        private final Function<Comparison, String> text;

        ColumnList(String property, Function<Comparison, String> text) {
            this.property = property;
            this.text = text;
        }

        @Override
        public String toString() {
            return property;
        }
    }

    public static ComparisonSpec parse(Comparison comparison) {
        return new ComparisonSpec(
                comparison,
                NameList.parse(comparison.tables()),
                Maps.toMap(List.of(ColumnList.values()), list -> NameList.parse(list.text.apply(comparison))),
                SqlConditions.sections(comparison.rowFilter()),
                SqlConditions.sections(comparison.targetRowFilter()),
                SqlConditions.sections(comparison.partitionConditions()));
    }

    public List<NameList.Entry> columns(ColumnList list) {
        return requireNonNull(columnLists.get(list));
    }

    /** The tables that some column or condition is meant for, as in {@code orders.note}. */
    public Stream<NamePattern> addressedTables() {
        return Stream.concat(
                columnLists.values().stream().flatMap(List::stream).flatMap(entry -> entry.name().qualifier().stream()),
                Stream.of(rowFilter, targetRowFilter, partitionConditions)
                        .flatMap(List::stream)
                        .flatMap(section -> Stream.ofNullable(section.table())));
    }
}
