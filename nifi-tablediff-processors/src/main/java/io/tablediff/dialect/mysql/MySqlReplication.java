package io.tablediff.dialect.mysql;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.TableName;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Replication;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Binary log replication. A replica has passed a position if either its file offset or its GTIDs say so. */
record MySqlReplication(boolean mariaDb) implements Replication {
    private static final String FOREIGN_GTIDS =
            "GTID_SUBTRACT(@@global.gtid_executed, CONCAT(@@server_uuid, ':1-9223372036854775806'))";

    /** A place in a binary log. Past file 999999 the names grow longer. */
    record Offset(String file, long bytes) {
        private static final Comparator<Offset> ORDER = Comparator.<Offset>comparingInt(
                        offset -> offset.file().length())
                .thenComparing(Offset::file)
                .thenComparingLong(Offset::bytes);

        boolean reaches(Offset other) {
            return isOfSameLog(other) && ORDER.compare(this, other) >= 0;
        }

        boolean isOfSameLog(Offset other) {
            return file.replaceFirst("\\d+$", "").equals(other.file.replaceFirst("\\d+$", ""));
        }
    }

    /** The server is MySQL's UUID, or MariaDB's id. */
    record Position(String server, @Nullable Offset offset, String gtids) {}

    private record Channel(String server, Offset applied, boolean running) {}

    @Override
    public boolean isReplica(Session session, TableName table) {
        return channels(session).map(channels -> !channels.isEmpty()).orElseGet(() -> seemsReplica(session));
    }

    @Override
    public boolean mayBeHiddenReplica(Session session, Session otherSide) {
        return channels(session).isEmpty()
                && !seemsReplica(session)
                && (hasReplicated(session) || couldFollowUnseen(session, otherSide));
    }

    @Override
    public boolean mayFeed(Both<Session> sessions, Both<TableName> tables) {
        Session replica = sessions.target();
        if (!sessions.all(session -> session.dialect() instanceof MySqlDialect)
                || !(replica.dialect().replication().orElseThrow() instanceof MySqlReplication reader)) {
            return false;
        }
        Optional<List<Channel>> channels = reader.channels(replica);
        if (channels.filter(List::isEmpty).isPresent()) {
            return false;
        }
        String server = server(sessions.source());
        if (server.equals(reader.server(replica))) {
            return false;
        }
        // GTIDs also show a server that is further up a chain.
        boolean applied = reader.hasApplied(replica, server);
        return channels.map(seen -> applied
                        || seen.stream().anyMatch(channel -> channel.server().equals(server)))
                .orElseGet(() -> applied
                        || (reader.couldFollowUnseen(replica, sessions.source())
                                && (reader.hasReplicated(replica)
                                        || replica.queryLong(Sql.of("SELECT @@read_only")) == 1)));
    }

    @Override
    public Optional<String> position(Both<Session> sessions, TableName target) {
        Session source = sessions.source();
        if (!(source.dialect().replication().orElse(null) instanceof MySqlReplication upstream)) {
            return Optional.empty();
        }
        String server = upstream.server(source);
        if (server.equals(server(sessions.target()))) {
            return Optional.empty();
        }
        List<Channel> direct = channels(sessions.target()).orElse(List.of()).stream()
                .filter(channel -> channel.server().equals(server))
                .toList();
        // A source that is a replica may be the target's sibling, which the target can be ahead of.
        boolean byGtid = equals(upstream)
                && (!direct.isEmpty() || (hasApplied(sessions.target(), server) && !isReplica(source, target)));
        String gtids = byGtid ? gtids(source) : "";
        Offset offset = direct.isEmpty() ? null : upstream.offset(source).orElse(null);
        return offset == null && gtids.isEmpty()
                ? Optional.empty()
                : Optional.of(Json.write(new Position(server, offset, gtids)));
    }

    @Override
    public Progress progress(Both<Session> sessions, TableName target, String position) {
        Position wanted = Json.read(position, Position.class);
        Offset offset = wanted.offset();
        List<Channel> channels = channels(sessions.target()).orElse(List.of());
        boolean byOffset = offset != null
                && channels.stream()
                        .anyMatch(channel -> channel.server().equals(wanted.server())
                                && channel.applied().reaches(offset));
        if (byOffset || (!wanted.gtids().isEmpty() && hasAll(sessions.target(), wanted.gtids()))) {
            return Progress.PASSED;
        }
        return channels.isEmpty() || channels.stream().anyMatch(Channel::running) ? Progress.BEHIND : Progress.STOPPED;
    }

    /** Without the right to see channels. Foreign GTIDs alone would also mark a replica that was promoted long ago. */
    private boolean seemsReplica(Session session) {
        if (mariaDb) {
            return session.query(Sql.of("SHOW GLOBAL STATUS LIKE 'Slaves_running'"), row -> row.getLong(2) > 0)
                    .contains(true);
        }
        return session.queryLong(Sql.of("SELECT @@read_only AND " + FOREIGN_GTIDS + " <> ''")) == 1;
    }

    /** Whether it holds another server's transactions, or replication was set up or started since it came up. */
    private boolean hasReplicated(Session session) {
        Sql commands = Sql.of(
                "SHOW GLOBAL STATUS WHERE Variable_name RLIKE '^Com_(change_master|change_replication_source|(replica|slave)_start|start_slave)$'");
        return !text(session, mariaDb ? "@@gtid_slave_pos" : FOREIGN_GTIDS).isEmpty()
                || session.query(commands, row -> row.getLong(2) > 0).contains(true);
    }

    /** Without GTIDs, MySQL shows no trace of replication. It does need a binary log, and two different server ids. */
    private boolean couldFollowUnseen(Session replica, Session upstream) {
        return !mariaDb
                && upstream.dialect() instanceof MySqlDialect
                && !text(replica, "@@gtid_mode").equals("ON")
                && upstream.queryLong(Sql.of("SELECT @@log_bin")) == 1
                && !text(replica, "@@server_id").equals(text(upstream, "@@server_id"));
    }

    private String server(Session session) {
        return text(session, mariaDb ? "@@server_id" : "@@server_uuid");
    }

    private boolean hasApplied(Session replica, String server) {
        return mariaDb
                ? text(replica, "@@gtid_slave_pos").contains("-" + server + "-")
                : text(replica, "@@global.gtid_executed").contains(server);
    }

    /** Empty if the server does not give every transaction a GTID. */
    private String gtids(Session source) {
        if (mariaDb) {
            return text(source, "@@gtid_binlog_pos");
        }
        if (!text(source, "@@gtid_mode").equals("ON")) {
            return "";
        }
        // A row is visible a moment before its GTID moves from owned to executed, so they are read in this order.
        String owned = text(source, "@@global.gtid_owned").replaceAll("#\\d+", "");
        return String.join(
                ",",
                Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .split(owned + "," + text(source, "@@global.gtid_executed")));
    }

    private boolean hasAll(Session replica, String gtids) {
        Sql test = mariaDb
                ? Sql.of("SELECT MASTER_GTID_WAIT(", Sql.value(gtids), ", 0) = 0")
                : Sql.of("SELECT GTID_SUBSET(", Sql.value(gtids), ", @@global.gtid_executed)");
        return replica.queryLong(test) == 1;
    }

    private Optional<Offset> offset(Session source) {
        List<String> statements =
                mariaDb ? List.of("SHOW MASTER STATUS") : List.of("SHOW BINARY LOG STATUS", "SHOW MASTER STATUS");
        return show(source, statements, row -> new Offset(row.getString(1), row.getLong(2)))
                .flatMap(rows -> rows.stream().findFirst());
    }

    /** Empty if the account may not see them. */
    private Optional<List<Channel>> channels(Session session) {
        List<String> statements =
                mariaDb ? List.of("SHOW ALL SLAVES STATUS") : List.of("SHOW REPLICA STATUS", "SHOW SLAVE STATUS");
        return show(session, statements, MySqlReplication::channel);
    }

    private static Channel channel(ResultSet row) throws SQLException {
        Map<String, String> fields = new HashMap<>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            String name = row.getMetaData().getColumnLabel(column);
            fields.put(
                    name.replace("Master", "Source").replace("Slave", "Replica"),
                    Strings.nullToEmpty(row.getString(column)));
        }
        String uuid = fields.getOrDefault("Source_UUID", "");
        return new Channel(
                uuid.isEmpty() ? fields.getOrDefault("Source_Server_Id", "") : uuid,
                new Offset(
                        fields.getOrDefault("Relay_Source_Log_File", ""),
                        Long.parseLong(fields.getOrDefault("Exec_Source_Log_Pos", "0"))),
                "Yes".equals(fields.get("Replica_SQL_Running")) && !"No".equals(fields.get("Replica_IO_Running")));
    }

    /** Runs the first of the spellings that this release knows and this account may use. */
    private static <R> Optional<List<R>> show(
            Session session, List<String> statements, Session.Call<ResultSet, R> mapper) {
        for (String statement : statements) {
            try {
                return Optional.of(session.query(Sql.of(statement), mapper));
            } catch (DatabaseException e) {
                if (e.reason() != DatabaseException.Cause.REFUSED) {
                    throw e;
                }
            }
        }
        return Optional.empty();
    }

    private static String text(Session session, String variable) {
        return session.query(Sql.of("SELECT " + variable), row -> Strings.nullToEmpty(row.getString(1)))
                .getFirst();
    }
}
