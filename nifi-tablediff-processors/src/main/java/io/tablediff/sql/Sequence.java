package io.tablediff.sql;

import java.math.BigDecimal;
import java.util.Optional;

/** The counter behind a column's default, where inserting a value by hand does not move it. */
public interface Sequence {

    default boolean ascends() {
        return true;
    }

    /** Whether the value lies within its bounds. */
    default boolean covers(BigDecimal value) {
        return true;
    }

    /** Sees to it that the value is not handed out any more. Never moves it back. */
    void movePast(Session session, BigDecimal value);

    /** The same for a script; empty if no statement can do that inside a transaction. */
    default Optional<Sql> scriptPast(BigDecimal value) {
        return Optional.empty();
    }
}
