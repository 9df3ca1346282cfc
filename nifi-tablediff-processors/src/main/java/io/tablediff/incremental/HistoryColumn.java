package io.tablediff.incremental;

import com.google.common.base.Ascii;
import io.tablediff.model.DiffException;
import io.tablediff.settings.NameList;
import io.tablediff.settings.NamePattern;
import io.tablediff.sql.Column;
import io.tablediff.sql.Table;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a column of the history table holds, and the names that it is found by unless it is mapped. */
public enum HistoryColumn {
    ID("id"),
    TABLE("table_name"),
    KEY("row_key", "row_id"),
    AUTHOR("changed_by", "author"),
    TIME("changed_at", "time");

    private final String usualName;
    private final String otherName;

    HistoryColumn(String name) {
        this(name, name);
    }

    HistoryColumn(String usualName, String otherName) {
        this.usualName = usualName;
        this.otherName = otherName;
    }

    /** Reads pairs such as {@code key -> record_id}. */
    public static Map<HistoryColumn, String> parse(String text) {
        Map<HistoryColumn, String> names = new EnumMap<>(HistoryColumn.class);
        for (NameList.Entry entry : NameList.parse(text)) {
            Optional<HistoryColumn> role =
                    NamePattern.find(entry.name().toString(), List.of(values()), HistoryColumn::name);
            NamePattern column = entry.renamed();
            if (role.isEmpty() || column == null) {
                throw new DiffException(
                        "it takes pairs such as key -> record_id, for id, table, key, author and time; not "
                                + entry.name());
            }
            names.put(role.get(), column.last());
        }
        return names;
    }

    /** Empty only for an author or a time that is not mapped. */
    Optional<Column> find(Table log, Map<HistoryColumn, String> mapped) {
        String name = mapped.get(this);
        Optional<Column> column =
                name != null ? log.column(name) : log.column(usualName).or(() -> log.column(otherName));
        if (column.isEmpty() && (name != null || (this != AUTHOR && this != TIME))) {
            throw new DiffException(
                    "History table " + log.name() + " has no column " + mapped.getOrDefault(this, usualName)
                            + "; in History Columns, write " + Ascii.toLowerCase(name()) + " -> and one of "
                            + log.columns().stream().map(Column::name).toList());
        }
        return column;
    }
}
