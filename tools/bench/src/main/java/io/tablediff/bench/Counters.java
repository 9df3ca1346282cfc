package io.tablediff.bench;

import static java.util.Objects.requireNonNull;

import io.tablediff.launcher.Wait;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.tables.Sides;
import io.tablediff.testkit.tables.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** What the database servers say that they have done. On a shared server, other clients count too. */
record Counters(OptionalLong statements, OptionalLong rowsRead) {
    static final Counters UNKNOWN = new Counters(OptionalLong.empty(), OptionalLong.empty());
    private static final String OWN_DATABASE = " WHERE datname = current_database()";

    static Counters read(Sides sides) throws IOException {
        Counters source = read(sides.source());
        boolean serverWide =
                sides.source().engine() == Engine.MYSQL || sides.source().engine() == Engine.MARIADB;
        return serverWide && sides.source().engine() == sides.target().engine()
                ? source
                : source.plus(read(sides.target()), 1);
    }

    Counters since(Counters earlier) {
        return plus(earlier, -1);
    }

    private Counters plus(Counters other, int sign) {
        return new Counters(plus(statements, other.statements, sign), plus(rowsRead, other.rowsRead, sign));
    }

    private static OptionalLong plus(OptionalLong one, OptionalLong other, int sign) {
        return one.isPresent() && other.isPresent()
                ? OptionalLong.of(one.getAsLong() + sign * other.getAsLong())
                : OptionalLong.empty();
    }

    private static Counters read(Site site) throws IOException {
        return switch (site.engine()) {
            case POSTGRESQL -> postgresql(site);
            case MYSQL, MARIADB -> new Counters(status(site, "Questions"), status(site, "Handler_read%"));
            case H2 -> UNKNOWN;
        };
    }

    private static OptionalLong status(Site site, String pattern) {
        return OptionalLong.of(site.database().query("SHOW GLOBAL STATUS LIKE '" + pattern + "'").stream()
                .mapToLong(row -> Long.parseLong(requireNonNull(row.get(1))))
                .sum());
    }

    /** A connection's counts show for certain only once it has closed. */
    private static Counters postgresql(Site site) throws IOException {
        boolean settled = Wait.atMost(
                Duration.ofSeconds(5), () -> site.number("SELECT COUNT(*) FROM pg_stat_activity" + OWN_DATABASE) == 1);
        OptionalLong rows = settled
                ? OptionalLong.of(
                        site.number(
                                "SELECT (SELECT COALESCE(SUM(seq_tup_read), 0) FROM pg_stat_user_tables) + (SELECT COALESCE(SUM(idx_tup_read), 0) FROM pg_stat_user_indexes)"))
                : OptionalLong.empty();
        if (site.number("SELECT COUNT(*) FROM pg_settings WHERE name = 'pg_stat_statements.max'") == 0) {
            return new Counters(OptionalLong.empty(), rows);
        }
        site.execute(List.of("CREATE EXTENSION IF NOT EXISTS pg_stat_statements"));
        return new Counters(
                OptionalLong.of(site.number(
                        "SELECT COALESCE(SUM(calls), 0) FROM pg_stat_statements JOIN pg_database ON oid = dbid"
                                + OWN_DATABASE)),
                rows);
    }
}
