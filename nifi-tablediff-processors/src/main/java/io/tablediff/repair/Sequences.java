package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Numbers;
import io.tablediff.sql.Access;
import io.tablediff.sql.Column;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Sequence;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Moves sequences past the values that a repair writes, so that an application's next insert does not meet one. */
final class Sequences {

    /** A sequence, and the edits that write a value which it could hand out. */
    record Claim(WrittenTable table, Column column, Sequence sequence, Map<Edit, BigDecimal> values) {

        Comparator<BigDecimal> order() {
            return sequence.ascends() ? Comparator.naturalOrder() : Comparator.reverseOrder();
        }

        BigDecimal furthest() {
            return Collections.max(values.values(), order());
        }
    }

    private Sequences() {}

    static List<Claim> claims(Sessions sessions, List<Edit> edits) {
        List<Claim> claims = new ArrayList<>();
        for (List<Edit> ofTable : Edit.byTable(edits)) {
            WrittenTable table = ofTable.getFirst().destination();
            table.sequences(sessions).forEach((position, sequence) -> {
                Map<Edit, BigDecimal> values = new HashMap<>();
                for (Edit edit : ofTable) {
                    String value = edit.after() == null ? null : edit.after().get(position);
                    boolean isNew = value != null
                            && (edit.before() == null
                                    || !value.equals(edit.before().get(position)));
                    if (isNew && Numbers.isPlain(requireNonNull(value)) && sequence.covers(new BigDecimal(value))) {
                        values.put(edit, new BigDecimal(value));
                    }
                }
                if (!values.isEmpty()) {
                    claims.add(new Claim(table, ofTable.getFirst().columns().get(position), sequence, values));
                }
            });
        }
        return claims;
    }

    /**
     * Comes before the writes, so that the two never overlap. Where the account may not move a sequence, values beyond
     * those that the table has are refused.
     */
    static void movePast(Sessions sessions, Access access, List<Edit> edits, Vetoes vetoes) {
        for (Claim claim : claims(sessions, edits)) {
            Session session = sessions.on(claim.table().database(), access);
            try {
                claim.sequence().movePast(session, claim.furthest());
                session.commit();
            } catch (DatabaseException e) {
                if (e.isTransient()) {
                    throw e;
                }
                session.rollback();
                refuseBeyondStored(
                        session,
                        claim,
                        vetoes,
                        "The sequence of column " + claim.column().name()
                                + " could hand this value out again, and cannot be moved past it; grant the right to use and update it. "
                                + e.getMessage());
            }
        }
    }

    private static void refuseBeyondStored(Session session, Claim claim, Vetoes vetoes, String cause) {
        Sql sql = Sql.of(
                "SELECT " + (claim.sequence().ascends() ? "MAX(" : "MIN("),
                claim.column().quoted(),
                ") FROM ",
                claim.table().table().quoted());
        Optional<BigDecimal> stored = session.query(sql, row -> Optional.ofNullable(row.getBigDecimal(1)))
                .getFirst();
        claim.values().forEach((edit, value) -> {
            if (stored.isEmpty() || claim.order().compare(value, stored.get()) > 0) {
                vetoes.refuse(edit, cause);
            }
        });
    }
}
