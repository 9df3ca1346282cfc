package io.tablediff.dialect.mysql;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.sql.DatabaseClock;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * InnoDB's list of transactions needs the PROCESS right, and is a copy that is renewed only after 100 ms without a
 * reader. It is known to be new if it shows the very query that reads it.
 */
final class MySqlClock {
    private static final int TRIES = 4;

    private MySqlClock() {}

    static DatabaseClock read(Session session) {
        long now = session.queryLong(Sql.of("SELECT FLOOR(UNIX_TIMESTAMP(NOW(3)) * 1000)"));
        DatabaseClock clock = new DatabaseClock(now, now, false);
        // A server that is read-only may be a replica, whose changes were made elsewhere.
        if (session.queryLong(Sql.of("SELECT @@read_only = 0")) == 0) {
            return clock;
        }
        try {
            for (int tried = 0; tried < TRIES && !clock.seesAll(); tried++) {
                if (tried > 0) {
                    Uninterruptibles.sleepUninterruptibly(
                            Duration.ofMillis(ThreadLocalRandom.current().nextLong(110, 300)));
                }
                clock = readTransactions(session, now);
            }
        } catch (DatabaseException e) {
            if (e.reason() != DatabaseException.Cause.REFUSED) {
                throw e;
            }
        }
        return clock;
    }

    private static DatabaseClock readTransactions(Session session, long now) {
        String token = UUID.randomUUID().toString();
        Sql query = Sql.of(
                "SELECT MAX(trx_mysql_thread_id = CONNECTION_ID() AND INSTR(trx_query, '" + token + "') > 0),",
                " MIN(IF(trx_mysql_thread_id = CONNECTION_ID(), NULL, UNIX_TIMESTAMP(CONVERT_TZ(trx_started, 'SYSTEM', '+00:00'))))",
                " FROM information_schema.innodb_trx");
        try {
            session.write(List.of(Sql.of("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT")));
            return session.query(query, row -> {
                        // A start is cut to the second, and must stay before now even so.
                        long oldest = row.getObject(2) == null ? now : Math.min(now - 1, row.getLong(2) * 1000);
                        return new DatabaseClock(now, oldest, row.getBoolean(1));
                    })
                    .getFirst();
        } finally {
            session.write(List.of(Sql.of("ROLLBACK")));
        }
    }
}
