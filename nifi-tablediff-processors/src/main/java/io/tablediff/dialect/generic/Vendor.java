package io.tablediff.dialect.generic;

import com.google.common.base.CharMatcher;
import io.tablediff.sql.Sql;

/**
 * The few spellings that engines do not share and that JDBC metadata does not give.
 *
 * @param sizeFunction measures a large object
 * @param wildcards the characters that LIKE reads specially
 * @param intervalDigits the most digits in the first field of an interval
 */
record Vendor(String sizeFunction, String wildcards, String fromOneRow, boolean overridesIdentity, int intervalDigits) {
    private static final String VALUES = " FROM (VALUES (1)) AS one_row (n)";

    static Vendor of(String product) {
        return switch (product.startsWith("DB2") ? "DB2" : product) {
            case "Apache Derby", "DB2" -> new Vendor("LENGTH", "%_", VALUES, false, 9);
            case "Oracle" -> new Vendor("LENGTH", "%_", " FROM DUAL", false, 9);
            case "Microsoft SQL Server" -> new Vendor("DATALENGTH", "%_[", "", false, 9);
            case "HSQL Database Engine" -> new Vendor("OCTET_LENGTH", "%_", VALUES, true, 9);
            case "H2" -> new Vendor("OCTET_LENGTH", "%_", VALUES, true, 18);
            default -> new Vendor("OCTET_LENGTH", "%_", VALUES, false, 9);
        };
    }

    String size(String column) {
        return sizeFunction + "(" + column + ")";
    }

    /** Unlike {@code =}, LIKE does not pad with spaces, and it works on large objects. */
    Sql like(String column, String text) {
        CharMatcher special = CharMatcher.anyOf(wildcards + "!");
        StringBuilder pattern = new StringBuilder();
        text.chars()
                .forEach(unit ->
                        pattern.append(special.matches((char) unit) ? "!" : "").append((char) unit));
        return Sql.of(column, " LIKE ", Sql.value(pattern.toString()), " ESCAPE '!'");
    }
}
