package io.tablediff.dialect.postgresql;

import io.tablediff.sql.Column;
import io.tablediff.sql.Sequence;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * A sequence that a column owns, or that its default merely calls. It keeps its step, so that servers which share out
 * the odd and the even numbers still do.
 *
 * @param name qualified and quoted
 */
record PostgreSqlSequence(String name, long increment, long least, long most) implements Sequence {
    /** Up to here it is moved by nextval, which unlike setval cannot go back if an application draws values meanwhile. */
    private static final long SHORT_WAY = 1_000;

    private static final long LONGEST_WAY_WITHOUT_SETVAL = 1_000_000;

    private static final String FIND = """
            SELECT format('%I.%I', n.nspname, c.relname), s.seqincrement, s.seqmin, s.seqmax
            FROM t JOIN a ON a.attrelid = t.oid, pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE s.seqrelid IN (
                SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass
                    AND refobjid = t.oid AND refobjsubid = a.attnum AND deptype = 'i'
                UNION ALL
                SELECT refobjid FROM pg_attrdef f JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = f.oid
                WHERE f.adrelid = t.oid AND f.adnum = a.attnum AND refclassid = 'pg_class'::regclass)""";

    static Optional<Sequence> behind(Session session, Table table, Column column) {
        Sql sql = Sql.of(
                "WITH ",
                PostgreSqlCatalog.named(table.name()),
                ", a AS NOT MATERIALIZED (SELECT * FROM pg_attribute WHERE attname = ",
                Sql.value(column.name()),
                "::name) ",
                FIND);
        return session
                .<Sequence>query(
                        sql,
                        row -> new PostgreSqlSequence(row.getString(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                .stream()
                .findFirst();
    }

    @Override
    public boolean ascends() {
        return increment > 0;
    }

    @Override
    public boolean covers(BigDecimal value) {
        return value.compareTo(BigDecimal.valueOf(least)) >= 0 && value.compareTo(BigDecimal.valueOf(most)) <= 0;
    }

    @Override
    public void movePast(Session session, BigDecimal value) {
        Sql id = Sql.of(Sql.value(name), "::regclass");
        // A sequence that was never called, or was restarted, shows no last value.
        long last = session.queryLong(Sql.of("SELECT coalesce(pg_sequence_last_value(", id, "), nextval(", id, "))"));
        BigDecimal step = BigDecimal.valueOf(increment);
        BigDecimal steps = value.subtract(BigDecimal.valueOf(last)).divide(step, 0, RoundingMode.FLOOR);
        if (steps.signum() <= 0) {
            return;
        }
        boolean draws = steps.doubleValue() <= SHORT_WAY
                || (steps.doubleValue() <= LONGEST_WAY_WITHOUT_SETVAL
                        && session.queryLong(Sql.of("SELECT has_sequence_privilege(", id, ", 'UPDATE')::int")) == 0);
        session.queryLong(
                draws
                        ? Sql.of("SELECT count(nextval(", id, ")) FROM generate_series(1, " + steps + ")")
                        : Sql.of(
                                "SELECT setval(",
                                id,
                                ", " + steps.multiply(step).add(BigDecimal.valueOf(last)) + ")"));
    }

    @Override
    public Optional<Sql> scriptPast(BigDecimal value) {
        String way = "(" + value.toBigInteger() + " - last_value)";
        return Optional.of(Sql.of(
                "SELECT setval(",
                Sql.value(name),
                ", last_value + " + way + " / " + increment + " * " + increment + ") FROM ",
                name,
                " WHERE " + way + (ascends() ? " >= 0" : " <= 0")));
    }
}
