package io.tablediff.sql;

import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * One database engine: its {@link Syntax}, its {@link Catalog}, its {@link Writes}, how a connection to it is set up,
 * and the capabilities that only some engines have.
 */
public interface Dialect extends Syntax {
    Catalog catalog();

    Writes writes();

    default DatabaseClock clock(Session session) {
        return DatabaseClock.ofStandardSql(session);
    }

    /** Empty if rows are hashed in the JVM. */
    default Optional<Digests> digests() {
        return Optional.empty();
    }

    /** Empty if the engine's replicas are not recognized. */
    default Optional<Replication> replication() {
        return Optional.empty();
    }

    /** Statements that make a borrowed connection behave the same whatever its defaults. */
    default Settings settings(Side side, Access access) {
        if (access == Access.WRITE_LOCALLY) {
            throw new DiffException(
                    "This database has no switch to keep writes from its replicas; set Propagate To Replicas to true");
        }
        return new Settings(List.of(), List.of(), List.of());
    }

    /**
     * The statements around a connection's use.
     *
     * @param onEnd take back what {@code onBegin} did beyond its transaction. They run inside that transaction, however
     *     it ends, since a pooler may hand the server's session to another client right after it
     */
    record Settings(List<String> onBorrow, List<String> onBegin, List<String> onEnd, List<String> onReturn) {
        public Settings(List<String> onBorrow, List<String> onBegin, List<String> onReturn) {
            this(onBorrow, onBegin, List.of(), onReturn);
        }
    }

    /** The fetch size at which the driver holds no more than about this many rows. */
    default int fetchSize(int rows) {
        return rows;
    }

    /** How many ranges one statement can join with OR and still find each through the index. */
    default int rangesPerScan() {
        return 1;
    }

    default int keysPerLookup() {
        return 100;
    }

    default DatabaseException.Cause classify(SQLException error) {
        return DatabaseException.Cause.of(error);
    }
}
