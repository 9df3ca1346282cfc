package io.tablediff.plan;

import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.model.ValueKind;
import io.tablediff.settings.ColumnRules;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.NameList;
import io.tablediff.settings.NamePattern;
import io.tablediff.settings.SqlConditions;
import io.tablediff.sql.Column;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** The share of a comparison's settings that applies to one table. An entry such as {@code orders.note} is for that table alone. */
public record TableSpec(Comparison comparison, TablePair table) {

    /** Refuses a setting that would silently apply to nothing. */
    public static void check(
            Comparison comparison, List<TablePair> tables, Function<TablePair, Optional<Both<Table>>> describe) {
        Stream<NamePattern> columnTables = Stream.of(
                        comparison.keyColumns(),
                        comparison.excludedColumns(),
                        comparison.columnMapping(),
                        comparison.changes().timestampColumns(),
                        comparison.changes().softDeleteColumn())
                .flatMap(list -> NameList.parse(list).stream())
                .flatMap(entry -> entry.name().qualifier().stream());
        Stream<NamePattern> conditionTables = Stream.of(
                        comparison.rowFilter(), comparison.targetRowFilter(), comparison.partitionConditions())
                .flatMap(text -> SqlConditions.sections(text).stream())
                .flatMap(section -> Stream.ofNullable(section.table()));
        Stream.concat(columnTables, conditionTables)
                .filter(name -> tables.stream().noneMatch(table -> table.answersTo(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw new DiffException(
                            "A column or condition is given for table " + name + ", which Tables does not select");
                });
        checkColumns("Excluded Columns", comparison.excludedColumns(), tables, describe);
        checkColumns("Column Mapping", comparison.columnMapping(), tables, describe);
        checkColumns("Timestamp Columns", comparison.changes().timestampColumns(), tables, describe);
        checkColumns("Soft Delete Column", comparison.changes().softDeleteColumn(), tables, describe);
    }

    private static void checkColumns(
            String property, String list, List<TablePair> tables, Function<TablePair, Optional<Both<Table>>> describe) {
        for (NameList.Entry entry : NameList.parse(list)) {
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
        for (NameList.Entry entry : entries(comparison.columnMapping())) {
            NamePattern renamed = entry.renamed();
            if (renamed == null) {
                throw new DiffException("Column Mapping takes pairs such as old_name -> new_name, not " + entry.name());
            }
            tables.source()
                    .column(entry.name().last())
                    .ifPresent(source -> renames.put(
                            source.name(),
                            required(tables, Side.TARGET, "Column Mapping", renamed)
                                    .name()));
        }
        Set<String> excluded = new TreeSet<>();
        for (NameList.Entry entry : entries(comparison.excludedColumns())) {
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
        List<Column> named =
                timeColumns("Timestamp Columns", comparison.changes().timestampColumns(), source);
        return named.isEmpty()
                ? named
                : Stream.concat(named.stream(), softDeleteColumn(source).stream())
                        .distinct()
                        .toList();
    }

    private Optional<Column> softDeleteColumn(Table source) {
        List<Column> named =
                timeColumns("Soft Delete Column", comparison.changes().softDeleteColumn(), source);
        if (named.size() > 1 || !named.stream().allMatch(Column::nullable)) {
            throw new DiffException("Soft Delete Column must be one column that is NULL in live rows, not "
                    + named.stream().map(Column::name).toList());
        }
        return named.stream().findFirst();
    }

    private List<Column> timeColumns(String property, String list, Table source) {
        List<Column> columns = entries(list).stream()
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
        List<NamePattern> names = entries(comparison.keyColumns()).stream()
                .map(NameList.Entry::name)
                .toList();
        boolean own = names.stream().anyMatch(name -> name.qualifier().isPresent());
        return names.stream()
                .filter(name -> name.qualifier().isPresent() == own)
                .map(name -> required(tables, Side.SOURCE, "Key Columns", name).name())
                .distinct()
                .toList();
    }

    /** Empty if there is none. */
    public Sql filter(Side side) {
        Optional<String> own = side == Side.TARGET ? section(comparison.targetRowFilter()) : Optional.empty();
        return own.or(() -> section(comparison.rowFilter()))
                .map(text -> Sql.of(SqlConditions.enclose(text)))
                .orElse(Sql.EMPTY);
    }

    public boolean filtered() {
        return Both.of(this::filter).any(filter -> !filter.isEmpty());
    }

    List<Sql> partitions() {
        return section(comparison.partitionConditions()).stream()
                .flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .map(line -> Sql.of(SqlConditions.enclose(line)))
                .toList();
    }

    /** A section for this table replaces the text for all. */
    private Optional<String> section(String text) {
        List<SqlConditions.Section> sections = SqlConditions.sections(text);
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

    private List<NameList.Entry> entries(String list) {
        return NameList.parse(list).stream()
                .filter(entry -> applies(entry.name(), table))
                .toList();
    }

    private static boolean applies(NamePattern column, TablePair table) {
        return column.qualifier().map(table::answersTo).orElse(true);
    }

    private static Column required(Both<Table> tables, Side side, String property, NamePattern name) {
        return tables.on(side)
                .column(name.last())
                .orElseThrow(() -> new DiffException(property + " names " + name + ", but the " + side
                        + " has no such column. It has "
                        + tables.on(side).columns().stream().map(Column::name).toList()));
    }
}
