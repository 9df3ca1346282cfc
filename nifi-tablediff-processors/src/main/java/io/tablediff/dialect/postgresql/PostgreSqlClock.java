package io.tablediff.dialect.postgresql;

import io.tablediff.sql.DatabaseClock;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;

/** Other roles' transactions show their start only to members of pg_read_all_stats, but their locks to everyone. */
final class PostgreSqlClock {
    private static final String QUERY = """
            SELECT floor(extract(epoch FROM statement_timestamp()) * 1000)::bigint,
                floor(extract(epoch FROM least(statement_timestamp(), min(xact_start) - interval '1 ms',
                    (SELECT min(prepared) FROM pg_prepared_xacts WHERE database = current_database()))) * 1000)::bigint,
                NOT pg_is_in_recovery()
                    AND NOT EXISTS (SELECT FROM pg_prepared_xacts WHERE database = current_database())
                    AND count(*) FILTER (WHERE coalesce(state, 'disabled') = 'disabled'
                        AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'virtualxid')) = 0
            FROM pg_stat_activity
            WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL""";

    private PostgreSqlClock() {}

    static DatabaseClock read(Session session) {
        // A transaction keeps the first view of the activity that it got.
        session.rollback();
        return session.query(Sql.of(QUERY), row -> new DatabaseClock(row.getLong(1), row.getLong(2), row.getBoolean(3)))
                .getFirst();
    }
}
