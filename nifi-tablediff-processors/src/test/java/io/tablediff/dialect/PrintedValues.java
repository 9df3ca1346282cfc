package io.tablediff.dialect;

import io.tablediff.dialect.mysql.MySqlDialect;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The bytes that a checksum would hash for one column, in the order of the id. */
final class PrintedValues {
    private PrintedValues() {}

    static List<String> of(Session session, Table table, Column column, ColumnType.Peer peer) {
        String text = column.type().printer().print(column.quoted(), peer);
        String bytes = table.dialect() instanceof MySqlDialect
                ? "CONCAT(CAST('' AS BINARY), " + text + ")"
                : "convert_to(" + text + ", 'UTF8')";
        return session.query(Sql.of("SELECT ", bytes, " FROM ", table.quoted(), " ORDER BY id"), row -> {
            byte[] printed = row.getBytes(1);
            return printed == null ? null : new String(printed, StandardCharsets.ISO_8859_1);
        });
    }
}
