package io.tablediff.repair;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import io.tablediff.diff.Difference;
import io.tablediff.model.Change;
import io.tablediff.model.Outcome;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One diff record, bound to its tables as they are now.
 *
 * @param restore in an undo record, the values beyond the compared columns, by column name
 * @param reason what it last waited for, or empty
 * @param change null unless a history table named the row
 */
public record Fix(
        RepairTable table,
        Difference row,
        Map<String, @Nullable String> restore,
        String reason,
        @Nullable Change change) {
    public Fix(RepairTable table, Difference row, @Nullable Change change) {
        this(table, row, Map.of(), "", change);
    }

    public Fix because(String newReason) {
        return new Fix(table, row, restore, newReason, change);
    }

    Fix about(Difference newRow) {
        return new Fix(table, newRow, restore, reason, change);
    }

    /** Writes it as a line that can be fed in again. */
    public void write(JsonGenerator out, @Nullable Outcome outcome) {
        Map<String, Object> more = new LinkedHashMap<>();
        if (!restore.isEmpty()) {
            more.put("restore", restore);
        }
        if (change != null) {
            more.put("change", change);
        }
        if (outcome != null) {
            more.put("outcome", outcome);
        }
        if (!reason.isEmpty()) {
            more.put("reason", reason);
        }
        table.writer().write(out, row, more);
    }

    /** The key's values, each cut short, for provenance. */
    public String describeKey() {
        return table.match().keyPositions().stream()
                .limit(8)
                .map(position -> Ascii.truncate(String.valueOf(row.leadingRow().get(position)), 100, "..."))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
