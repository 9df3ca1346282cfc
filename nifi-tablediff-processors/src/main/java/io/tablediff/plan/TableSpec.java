package io.tablediff.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.model.ValueKind;
import io.tablediff.settings.ColumnRules;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.ComparisonSpec;
import io.tablediff.settings.ComparisonSpec.ColumnList;
import io.tablediff.settings.NameList;
import io.tablediff.settings.NamePattern;
import io.tablediff.settings.SqlConditions;
import io.tablediff.sql.Column;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** One table's share of a comparison's settings. An entry such as {@code orders.note} is for that table alone. */
public final class TableSpec {
    private final Comparison comparison;
    private final TablePair table;
    private final Map<ColumnList, List<NameList.Entry>> columnLists;
    private final Both<Optional<String>> conditions;
    private final Both<Sql> filters;
    private final List<Sql> partitions;

    public TableSpec(ComparisonSpec spec, TablePair table) {
        this.comparison = spec.comparison();
        this.table = table;
        this.columnLists = Maps.toMap(
                spec.columnLists().keySet(),
                list -> spec.columns(list).stream()
                        .filter(entry -> applies(entry.name(), table))
                        .toList());
        Optional<String> shared = section(spec.rowFilter(), table);
        this.conditions =
                new Both<>(shared, section(spec.targetRowFilter(), table).or(() -> shared));
        this.filters = conditions.map(
                typed -> typed.map(text -> Sql.of(SqlConditions.enclose(text))).orElse(Sql.EMPTY));
        this.partitions = section(spec.partitionConditions(), table).stream()
                .flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .map(line -> Sql.of(SqlConditions.enclose(line)))
                .toList();
    }

    /** Refuses a setting that would silently apply to nothing. */
    static void check(
            ComparisonSpec spec, List<TablePair> tables, Function<TablePair, Optional<Both<Table>>> describe) {
        spec.addressedTables()
                .filter(name -> tables.stream().noneMatch(table -> table.answersTo(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw new DiffException(
                            "A column or condition is given for table " + name + ", which Tables does not select");
                });
        // A missing key column fails its table alone, with the columns that there are.
        EnumSet.complementOf(EnumSet.of(ColumnList.KEY))
                .forEach(list -> checkColumns(list, spec.columns(list), tables, describe));
    }

    public Comparison comparison() {
        return comparison;
    }

    public TablePair table() {
        return table;
    }

    private static void checkColumns(
            ColumnList property,
            List<NameList.Entry> entries,
            List<TablePair> tables,
            Function<TablePair, Optional<Both<Table>>> describe) {
        for (NameList.Entry entry : entries) {
            List<TablePair> meant = tables.stream()
                    .filter(table -> applies(entry.name(), table))
                    .toList();
            boolean anyDescribed = false;
            boolean found = false;
            for (Iterator<TablePair> each = meant.iterator(); each.hasNext() && !found; ) {
                Optional<Both<Table>> described = describe.apply(each.next());
                anyDescribed |= described.isPresent();
                found = described
                        .filter(both -> both.any(
                                table -> table.column(entry.name().last()).isPresent()))
                        .isPresent();
            }
            if (anyDescribed && !found) {
                throw new DiffException(property + " names " + entry.name()
                        + ", but neither the source nor the target has such a column");
            }
        }
    }

    ColumnRules rules(Both<Table> tables) {
        Map<String, String> renames = new TreeMap<>();
        for (NameList.Entry entry : entries(ColumnList.MAPPING)) {
            NamePattern renamed = entry.renamed();
            if (renamed == null) {
                throw new DiffException("Column Mapping takes pairs such as old_name -> new_name, not " + entry.name());
            }
            tables.source()
                    .column(entry.name().last())
                    .ifPresent(source -> renames.put(
                            source.name(),
                            required(tables, Side.TARGET, ColumnList.MAPPING, renamed)
                                    .name()));
        }
        Set<String> excluded = new TreeSet<>();
        for (NameList.Entry entry : entries(ColumnList.EXCLUDED)) {
            Stream.of(tables.source(), tables.target())
                    .flatMap(table -> table.column(entry.name().last()).stream())
                    .forEach(column -> excluded.add(column.name()));
        }
        renames.forEach((source, target) -> {
            if (excluded.contains(source) || excluded.contains(target)) {
                excluded.addAll(List.of(source, target));
            }
        });
        String softDelete = softDeleteColumn(tables.source()).map(Column::name).orElse(null);
        // A target that keeps no deleted rows needs no column for them.
        if (softDelete != null
                && tables.target()
                        .column(renames.getOrDefault(softDelete, softDelete))
                        .isEmpty()) {
            excluded.add(softDelete);
        }
        return new ColumnRules(List.copyOf(excluded), renames, comparison.equality(), softDelete);
    }

    /** Empty if the table has none of those named. A soft delete is a change too. */
    public List<Column> timestampColumns(Table source) {
        List<Column> named = timeColumns(ColumnList.TIMESTAMPS, source);
        return named.isEmpty()
                ? named
                : Stream.concat(named.stream(), softDeleteColumn(source).stream())
                        .distinct()
                        .toList();
    }

    private Optional<Column> softDeleteColumn(Table source) {
        List<Column> named = timeColumns(ColumnList.SOFT_DELETE, source);
        if (named.size() > 1 || !named.stream().allMatch(Column::nullable)) {
            throw new DiffException("Soft Delete Column must be one column that is NULL in live rows, not "
                    + named.stream().map(Column::name).toList());
        }
        return named.stream().findFirst();
    }

    private List<Column> timeColumns(ColumnList property, Table source) {
        List<Column> columns = entries(property).stream()
                .flatMap(entry -> source.column(entry.name().last()).stream())
                .distinct()
                .toList();
        for (Column column : columns) {
            if (!column.type().kind().isTimestamp() && column.type().kind() != ValueKind.DATE) {
                throw new DiffException(property + " names " + column.name() + ", which is "
                        + column.type().declared() + " and not a date or timestamp");
            }
        }
        return columns;
    }

    /** The source's names. Those given for this table replace those given for all. */
    List<String> keyColumns(Both<Table> tables) {
        List<NamePattern> names =
                entries(ColumnList.KEY).stream().map(NameList.Entry::name).toList();
        boolean own = names.stream().anyMatch(name -> name.qualifier().isPresent());
        return names.stream()
                .filter(name -> name.qualifier().isPresent() == own)
                .map(name -> required(tables, Side.SOURCE, ColumnList.KEY, name).name())
                .distinct()
                .toList();
    }

    /** Empty if there is none. */
    public Sql filter(Side side) {
        return filters.on(side);
    }

    /** The filter as the user typed it. */
    public Optional<String> condition(Side side) {
        return conditions.on(side).map(String::strip);
    }

    List<Sql> partitions() {
        return partitions;
    }

    /** A section for this table replaces the text for all. */
    private static Optional<String> section(List<SqlConditions.Section> sections, TablePair table) {
        List<SqlConditions.Section> own = sections.stream()
                .filter(section -> section.table() != null && table.answersTo(section.table()))
                .toList();
        if (own.size() > 1) {
            throw new DiffException("More than one section of conditions is for " + table.label());
        }
        return Stream.concat(own.stream(), sections.stream().filter(section -> section.table() == null))
                .findFirst()
                .map(SqlConditions.Section::text);
    }

    private List<NameList.Entry> entries(ColumnList list) {
        return requireNonNull(columnLists.get(list));
    }

    private static boolean applies(NamePattern column, TablePair table) {
        return column.qualifier().map(table::answersTo).orElse(true);
    }

    private static Column required(Both<Table> tables, Side side, ColumnList property, NamePattern name) {
        return tables.on(side)
                .column(name.last())
                .orElseThrow(() -> new DiffException(property + " names " + name + ", but the " + side
                        + " has no such column. It has "
                        + tables.on(side).columns().stream().map(Column::name).toList()));
    }
}
