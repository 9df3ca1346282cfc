package io.tablediff.testkit.tables;

/** How the target differs from the source. */
public enum Drift {
    NONE,
    /** 100 rows spread over the table: 80 changed, 10 missing from the target, 10 missing from the source. */
    SCATTERED,
    /** Every hundredth row, in the same mix. */
    PERCENT,
    /** 1,000 rows that have just changed in the source, with the time in created_at. */
    RECENT,
    ALL,
    EMPTY;

    /** Conditions on id. */
    public record Rows(String changed, String sourceOnly, String targetOnly) {
        private static final String NO_ROW = "1 = 0";
        private static final String EVERY_ROW = "1 = 1";
    }

    public boolean isSparse() {
        return this == SCATTERED || this == PERCENT || this == RECENT;
    }

    /** The rows of a sparse drift are i * stride - stride / 3, for i from 1 to the count. */
    public long stride(long rows) {
        return rows / count(rows);
    }

    public long count(long rows) {
        return switch (this) {
            case SCATTERED -> 100;
            case RECENT -> 1000;
            default -> Math.max(1, rows / 100);
        };
    }

    public String anyRow(long rows) {
        long stride = stride(rows);
        return "MOD(id + %d, %d) = 0 AND id <= %d".formatted(stride / 3, stride, stride * count(rows));
    }

    public Rows rows(long rows) {
        long stride = stride(rows);
        String tenth = "%s AND MOD(id + %d, %d) ".formatted(anyRow(rows), stride / 3, stride * 10);
        return switch (this) {
            case NONE -> new Rows(Rows.NO_ROW, Rows.NO_ROW, Rows.NO_ROW);
            case RECENT -> new Rows(anyRow(rows), Rows.NO_ROW, Rows.NO_ROW);
            case ALL -> new Rows(Rows.EVERY_ROW, Rows.NO_ROW, Rows.NO_ROW);
            case EMPTY -> new Rows(Rows.NO_ROW, Rows.EVERY_ROW, Rows.NO_ROW);
            case SCATTERED, PERCENT ->
                new Rows(
                        tenth + "NOT IN (" + 3 * stride + ", " + 7 * stride + ")",
                        tenth + "= " + 3 * stride,
                        tenth + "= " + 7 * stride);
        };
    }
}
