package io.tablediff.dialect.postgresql;

import io.tablediff.model.Both;
import io.tablediff.model.TableName;
import io.tablediff.sql.Replication;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Physical standbys and logical subscriptions, read from views that every account may see. */
final class PostgreSqlReplication implements Replication {
    private static final String SYSTEM = "SELECT system_identifier FROM pg_control_system()";
    private static final String SYSTEM_AND_DATABASE =
            "SELECT system_identifier || current_database() FROM pg_control_system()";

    /**
     * The insert position also covers asynchronous commits. On a fresh page it points past the header, where no record
     * ends, so an idle source's replica would never reach it.
     */
    private static final String POSITION = """
            SELECT bytes - CASE WHEN bytes % pg_size_bytes(current_setting('wal_segment_size')) = 40 THEN 40
                                WHEN bytes % current_setting('wal_block_size')::int = 24 THEN 24 ELSE 0 END
            FROM pg_wal_lsn_diff(pg_current_wal_insert_lsn(), '0/0') AS bytes""";

    /** A subscription lists a partitioned table by its root or by its leaves. */
    private static final String SUBSCRIPTIONS = """
            SELECT coalesce(s.subslotname, ''), s.subenabled AND w.pid IS NOT NULL,
                   CASE WHEN r.srsubstate = 'r' THEN w.received_lsn - '0/0' END
            FROM named, pg_subscription_rel r JOIN pg_subscription s ON s.oid = r.srsubid
            LEFT JOIN pg_stat_subscription w ON w.subid = s.oid AND w.relid IS NULL AND w.received_lsn IS NOT NULL
            WHERE r.srrelid = named.id
               OR r.srrelid IN (SELECT relid FROM pg_partition_tree(named.id))
               OR r.srrelid IN (SELECT relid FROM pg_partition_ancestors(named.id))""";

    /** The received position is zero while the table is still being copied. */
    private record Subscription(String slot, boolean running, long received) {}

    @Override
    public boolean isReplica(Session session, TableName table) {
        // One round trip, since every chunk with a difference asks.
        return session.queryLong(Sql.of(
                        named(session, table), "SELECT (pg_is_in_recovery() OR EXISTS (", SUBSCRIPTIONS, "))::int"))
                == 1;
    }

    @Override
    public boolean mayFeed(Both<Session> sessions, Both<TableName> tables) {
        if (!sessions.all(session -> session.dialect() instanceof PostgreSqlDialect)
                || !isReplica(sessions.target(), tables.target())) {
            return false;
        }
        // A standby also holds the cluster's other tables and databases, which this table does not feed.
        boolean copied = tables.same()
                && isStandby(sessions.target())
                && sessions.map(session -> session.query(Sql.of(SYSTEM_AND_DATABASE), row -> row.getString(1)))
                        .same();
        return copied
                || subscriptions(sessions.target(), tables.target()).stream()
                        .anyMatch(subscription -> tables.map(TableName::name).same()
                                && confirmed(sessions.source(), subscription).isPresent());
    }

    @Override
    public Optional<String> position(Both<Session> sessions, TableName target) {
        Session source = sessions.source();
        // A source that is a standby may be the target's sibling, which the target can be ahead of.
        if (!(source.dialect() instanceof PostgreSqlDialect) || isStandby(source)) {
            return Optional.empty();
        }
        boolean follows;
        if (isStandby(sessions.target())) {
            follows = sessions.map(session -> session.queryLong(Sql.of(SYSTEM))).same();
        } else {
            List<Subscription> subscriptions = subscriptions(sessions.target(), target);
            follows = !subscriptions.isEmpty()
                    && subscriptions.stream()
                            .allMatch(subscription ->
                                    confirmed(source, subscription).isPresent());
        }
        return follows ? Optional.of(Long.toString(source.queryLong(Sql.of(POSITION)))) : Optional.empty();
    }

    @Override
    public Progress progress(Both<Session> sessions, TableName target, String position) {
        long wanted = Long.parseLong(position);
        Session replica = sessions.target();
        if (isStandby(replica)) {
            if (replica.queryLong(Sql.of("SELECT pg_last_wal_replay_lsn() - '0/0'")) >= wanted) {
                return Progress.PASSED;
            }
            return holds(replica, "pg_is_wal_replay_paused()") ? Progress.STOPPED : Progress.BEHIND;
        }
        List<Subscription> subscriptions = subscriptions(replica, target);
        // The slot says what is applied; the subscriber's own figure guards against a stranger's slot of the same name.
        boolean passed = !subscriptions.isEmpty()
                && subscriptions.stream()
                        .allMatch(subscription -> subscription.received() >= wanted
                                && confirmed(sessions.source(), subscription).orElse(0L) >= wanted);
        if (passed) {
            return Progress.PASSED;
        }
        return subscriptions.stream().anyMatch(Subscription::running) ? Progress.BEHIND : Progress.STOPPED;
    }

    private static boolean isStandby(Session session) {
        return holds(session, "pg_is_in_recovery()");
    }

    private static boolean holds(Session session, String condition) {
        return session.queryLong(Sql.of("SELECT " + condition + "::int")) == 1;
    }

    private static Sql named(Session session, TableName table) {
        return Sql.of(
                "WITH named AS (SELECT to_regclass(",
                Sql.value(session.dialect().quote(table)),
                ") AS id) ");
    }

    private static List<Subscription> subscriptions(Session session, TableName table) {
        return session.query(
                Sql.of(named(session, table), SUBSCRIPTIONS),
                row -> new Subscription(row.getString(1), row.getBoolean(2), row.getLong(3)));
    }

    /** Empty if the source's database has no slot for the subscription. */
    private static Optional<Long> confirmed(Session source, Subscription subscription) {
        Sql sql = Sql.of(
                "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database() AND slot_name = ",
                Sql.value(subscription.slot()));
        return source.query(sql, row -> row.getLong(1)).stream().findFirst();
    }
}
