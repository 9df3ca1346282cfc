package io.tablediff.sql;

import io.tablediff.model.DiffException;
import java.time.OffsetDateTime;

/**
 * A database's time and its open transactions, in milliseconds by its own clock.
 *
 * @param oldestOpen when the oldest of the other open transactions began, or now
 * @param seesAll whether no open transaction is hidden from this account
 */
public record DatabaseClock(long now, long oldestOpen, boolean seesAll) {
    static DatabaseClock ofStandardSql(Session session) {
        Object now = session.query(
                        Sql.of("SELECT CURRENT_TIMESTAMP", session.dialect().fromOneRow()), row -> row.getObject(1))
                .getFirst();
        if (!(now instanceof OffsetDateTime zoned)) {
            throw new DiffException("The " + session.side()
                    + " database does not tell the time with its zone; set Change Detection to Checksums");
        }
        long millis = zoned.toInstant().toEpochMilli();
        return new DatabaseClock(millis, millis, false);
    }
}
