package io.tablediff.incremental;

import static java.util.Objects.requireNonNull;

import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import io.tablediff.model.Mark;
import io.tablediff.model.TableName;
import io.tablediff.model.ValueKind;
import io.tablediff.plan.TablePair;
import io.tablediff.settings.ChangeDetection;
import io.tablediff.settings.NameList;
import io.tablediff.settings.NamePattern;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.sql.Types;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The history table. Its entries are numbered before they commit, so a missing number may be a rollback or an entry
 * that is still to come.
 */
final class HistoryLog {
    private static final int FETCH_ROWS = 2_000;

    private final Table table;
    private final Map<HistoryColumn, Column> columns = new EnumMap<>(HistoryColumn.class);
    private final String id;

    /** The lowest and highest number; both zero if there is no entry. */
    record Extent(long oldest, long newest) {
        /** Whether entries after the mark may be gone. An empty table cannot show that none is. */
        boolean hasGapAfter(Mark mark) {
            return newest == 0 || oldest > Math.max(mark.entry(), mark.purged()) + 1;
        }
    }

    /** The time is spelled as in diff records. */
    record Entry(
            String key, @Nullable String author, @Nullable String time) {}

    HistoryLog(Session session, TableName name, ChangeDetection settings) {
        table = TablePair.describe(session, name, false);
        Map<HistoryColumn, String> mapped = HistoryColumn.parse(settings.historyColumns());
        for (HistoryColumn role : HistoryColumn.values()) {
            role.find(table, mapped).ifPresent(column -> columns.put(role, column));
        }
        if (column(HistoryColumn.ID).type().kind() != ValueKind.NUMBER) {
            throw new DiffException("Column " + column(HistoryColumn.ID).name() + " of history table " + name
                    + " must be a rising whole number");
        }
        id = column(HistoryColumn.ID).quoted();
    }

    static TableName locate(Session session, String typed, String defaultSchema) {
        NamePattern name = NameList.parse(typed).getFirst().name();
        TableName wanted = new TableName(name.qualifier().map(NamePattern::last).orElse(defaultSchema), name.last());
        List<TableName> tables = session.dialect().catalog().tables(session).stream()
                .map(Catalog.Listed::name)
                .toList();
        return NamePattern.find(wanted.toString(), tables, TableName::toString).orElse(wanted);
    }

    Extent extent(Session session) {
        return session.query(
                        Sql.of("SELECT MIN(", id, "), MAX(", id, ") FROM ", table.quoted()),
                        row -> new Extent(row.getLong(1), row.getLong(2)))
                .getFirst();
    }

    boolean hasEveryNumber(Session session, long after, long upTo) {
        return session.queryLong(Sql.of("SELECT COUNT(*)", after(after), " AND ", id, " <= ", number(upTo)))
                == upTo - after;
    }

    /** Of the entry with this number, if there is one. */
    String fingerprint(Session session, long entry) {
        try (Cursor cursor = session.open(
                List.copyOf(columns.values()),
                Sql.of(" FROM ", table.quoted(), " WHERE ", id, " = ", number(entry)),
                0,
                0)) {
            return Json.fingerprint(String.valueOf(cursor.next()));
        }
    }

    /** In lower case, the tables that have an entry without a key, as after TRUNCATE. */
    Set<String> tablesChangedWhole(Session session, long after) {
        String name = column(HistoryColumn.TABLE).quoted();
        return Set.copyOf(session.query(
                Sql.of(
                        "SELECT DISTINCT ",
                        name,
                        after(after),
                        " AND ",
                        name,
                        " IS NOT NULL AND ",
                        column(HistoryColumn.KEY).quoted(),
                        " IS NULL"),
                row -> row.getString(1).toLowerCase(Locale.ROOT)));
    }

    /** Oldest first. */
    void read(Session session, TableName changed, long after, Consumer<Entry> entries) {
        Column key = column(HistoryColumn.KEY);
        Sql from = Sql.of(
                after(after),
                " AND LOWER(",
                column(HistoryColumn.TABLE).quoted(),
                ") IN (LOWER(",
                Sql.value(changed.name()),
                "), LOWER(",
                Sql.value(changed.toString()),
                ")) AND ",
                key.quoted(),
                " IS NOT NULL ORDER BY ",
                table.quoted(),
                ".",
                id);
        List<Column> selected = List.of(
                key, columns.getOrDefault(HistoryColumn.AUTHOR, key), columns.getOrDefault(HistoryColumn.TIME, key));
        try (Cursor cursor = session.open(selected, from, FETCH_ROWS, 0)) {
            cursor.forEach(row -> entries.accept(new Entry(
                    requireNonNull(row.get(0)),
                    columns.containsKey(HistoryColumn.AUTHOR) ? row.get(1) : null,
                    columns.containsKey(HistoryColumn.TIME) ? row.get(2) : null)));
        }
    }

    private Sql after(long entry) {
        return Sql.of(" FROM ", table.quoted(), " WHERE ", id, " > ", number(entry));
    }

    private Column column(HistoryColumn role) {
        return requireNonNull(columns.get(role));
    }

    private static Sql number(long number) {
        return Sql.value(number, Types.BIGINT);
    }
}
