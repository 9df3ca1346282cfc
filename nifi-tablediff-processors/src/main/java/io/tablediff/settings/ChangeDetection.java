package io.tablediff.settings;

import io.tablediff.model.DiffException;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a run chooses the rows to look at, as the user typed it; an empty text is unset.
 *
 * @param allowanceMillis how long before its commit a change may be dated, beyond the open transactions that can be seen
 * @param fullRunEvery zero for never
 */
public record ChangeDetection(
        Method method,
        String timestampColumns,
        String historyTable,
        String historyColumns,
        String softDeleteColumn,
        long allowanceMillis,
        int fullRunEvery) {

    public enum Method {
        CHECKSUMS("Checksums"),
        TIMESTAMP_COLUMNS("Timestamp Columns"),
        HISTORY_TABLE("History Table");

        private final String label;

        Method(String label) {
            this.label = label;
        }

        public static Method parse(String text) {
            return Stream.of(values())
                    .filter(method -> method.label.equalsIgnoreCase(text.replaceAll("[\\s_-]+", " ")))
                    .findFirst()
                    .orElseThrow(() -> new DiffException("it must be Checksums, Timestamp Columns or History Table"));
        }

        public String label() {
            return label;
        }
    }

    public boolean keepsMarks() {
        return method != Method.CHECKSUMS;
    }

    /** The settings that a mark depends on. */
    List<Object> essentials() {
        return List.of(method, timestampColumns, historyTable, historyColumns, softDeleteColumn);
    }
}
