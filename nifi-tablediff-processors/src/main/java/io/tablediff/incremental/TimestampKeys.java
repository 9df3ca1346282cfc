package io.tablediff.incremental;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Mark;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.plan.TablePlan;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.Column;
import io.tablediff.sql.RowStream;
import io.tablediff.sql.Sql;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of the source that have a time at or after the mark. There is no upper bound, so no clock can be too fast. */
record TimestampKeys(TablePlan plan) implements ChangedKeys {
    /** No zone is further behind, so no local time of a later moment is earlier. */
    private static final ZoneOffset WESTERNMOST = ZoneOffset.ofHours(-12);

    @Override
    public void read(Sessions sessions, Mark since, Consumer<ChangedKey> keys) {
        // Cut to the second, as a column without fractions cuts its values.
        Instant from = Instant.ofEpochMilli(
                        since.time() - plan.settings().comparison().changes().allowanceMillis())
                .truncatedTo(ChronoUnit.SECONDS);
        List<Sql> conditions = columns().stream()
                .map(column -> Sql.of(column.quoted(), " >= ", column.bind(spell(column, from))))
                .toList();
        RowSource changed = plan.match().rows(Side.SOURCE).where(Sql.of("(", Sql.join(" OR ", conditions), ")"));
        try (RowStream<Row> stream = changed.keys(sessions, plan.match().keyColumns(Side.SOURCE), 0)) {
            stream.forEach(key -> keys.accept(new ChangedKey(key, null)));
        }
    }

    List<Column> columns() {
        return plan.settings().timestampColumns(plan.match().table(Side.SOURCE));
    }

    boolean guessesZone() {
        return zone() == null
                && columns().stream().anyMatch(column -> column.type().kind() != ValueKind.INSTANT);
    }

    /** The lowest that the zone's clocks show from this moment on, which is lower than now before they are put back. */
    static LocalDateTime lowestLocalTime(Instant from, ZoneId zone) {
        LocalDateTime local = LocalDateTime.ofInstant(from, zone);
        ZoneOffsetTransition next = zone.getRules().nextTransition(from);
        return next != null && next.getDateTimeAfter().isBefore(local) ? next.getDateTimeAfter() : local;
    }

    private String spell(Column column, Instant from) {
        String zone = zone();
        LocalDateTime local = lowestLocalTime(from, zone == null ? WESTERNMOST : ZoneId.of(zone));
        return switch (column.type().kind()) {
            case INSTANT -> Times.of(from);
            case DATE -> local.toLocalDate().toString();
            default -> Times.of(local);
        };
    }

    private @Nullable String zone() {
        return plan.settings().comparison().equality().localTimeZone();
    }
}
