package io.tablediff.dialect.mysql;

import io.tablediff.sql.Column;
import io.tablediff.sql.Sequence;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A sequence in a default, which the catalog prints as {@code nextval(`shop`.`ids`)}. SETVAL never moves one back. */
record MariaDbSequence(String name) implements Sequence {
    private static final Pattern CALL = Pattern.compile("nextval\\(((`[^`]*`)+\\.(`[^`]*`)+)\\)");

    static Optional<Sequence> behind(Session session, Table table, Column column) {
        Sql sql = Sql.of(
                "SELECT IFNULL(column_default, '') FROM information_schema.columns",
                MySqlCatalog.named("table_schema", table.name()),
                " AND column_name = ",
                Sql.value(column.name()));
        return session.query(sql, row -> CALL.matcher(row.getString(1))).stream()
                .filter(Matcher::matches)
                .<Sequence>map(call -> new MariaDbSequence(call.group(1)))
                .findFirst();
    }

    @Override
    public void movePast(Session session, BigDecimal value) {
        session.queryLong(scriptPast(value).orElseThrow());
    }

    @Override
    public Optional<Sql> scriptPast(BigDecimal value) {
        return Optional.of(Sql.of("SELECT SETVAL(", name, ", " + value.toBigInteger() + ")"));
    }
}
