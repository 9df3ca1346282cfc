package io.tablediff.dialect.generic;

import io.tablediff.sql.Column;
import io.tablediff.sql.Sequence;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.math.BigDecimal;

/**
 * An ascending identity column that only {@code ALTER TABLE} can move on.
 *
 * @param next a query for the value that it hands out next, or NULL if there is none
 */
public record IdentityCounter(Table table, Column column, Sql next) implements Sequence {

    @Override
    public boolean covers(BigDecimal value) {
        return column.type().fits(value.add(BigDecimal.ONE).toPlainString());
    }

    @Override
    public void movePast(Session session, BigDecimal value) {
        boolean behind = session.query(
                        next,
                        row -> row.getBigDecimal(1) != null
                                && row.getBigDecimal(1).compareTo(value) <= 0)
                .contains(true);
        if (behind) {
            session.update(Sql.of(
                    "ALTER TABLE ",
                    table.quoted(),
                    " ALTER COLUMN ",
                    column.quoted(),
                    " RESTART WITH " + value.add(BigDecimal.ONE).toBigInteger()));
        }
    }
}
