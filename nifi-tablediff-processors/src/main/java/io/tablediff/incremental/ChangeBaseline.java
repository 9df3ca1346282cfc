package io.tablediff.incremental;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tablediff.model.Mark;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.plan.TablePlan;
import io.tablediff.settings.ChangeDetection;
import io.tablediff.sql.DatabaseClock;
import io.tablediff.sql.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run learns of the source before it reads any row.
 *
 * @param next the mark for the tables that the run leaves equal
 * @param usable by name, the earlier marks from which every change can still be found
 * @param changedWhole by the name of such a mark, the tables whose changes since then have no keys
 * @param history null for timestamp columns
 */
public record ChangeBaseline(
        Mark next,
        Map<String, Mark> usable,
        Map<String, Set<String>> changedWhole,
        @Nullable TableName history,
        List<String> notes) {

    /** Beyond this the names are not kept, so that the checkpoint stays small. */
    private static final int MOST_NAMES = 10;

    private static final String ANY_TABLE = "*";

    /** The earlier marks come by name, the newest first. */
    public static ChangeBaseline take(
            Session source, String defaultSchema, ChangeDetection settings, Map<String, Mark> earlier) {
        if (settings.method() == ChangeDetection.Method.HISTORY_TABLE) {
            return ofHistory(
                    source, HistoryLog.locate(source, settings.historyTable(), defaultSchema), settings, earlier);
        }
        DatabaseClock clock = source.dialect().clock(source);
        Map<String, Mark> usable =
                Maps.filterValues(earlier, mark -> mark.time() - settings.allowanceMillis() <= clock.now());
        List<String> notes = notes(clock);
        if (usable.size() < earlier.size()) {
            notes.add("The source's clock was put back, so tables are compared in full");
        }
        return new ChangeBaseline(new Mark(clock.oldestOpen(), 0, 0, null), Map.copyOf(usable), Map.of(), null, notes);
    }

    /** Why this table cannot be compared from the usable mark of this name, if it cannot. */
    public Optional<String> obstacle(TablePlan plan, String mark) {
        if (!plan.match().keyed()) {
            return Optional.of("it has no key");
        }
        if (history == null) {
            return new TimestampKeys(plan).columns().isEmpty()
                    ? Optional.of("it has none of the Timestamp Columns")
                    : Optional.empty();
        }
        if (!HistoryKeys.canName(plan.match())) {
            return Optional.of("a history table cannot name a key of its type");
        }
        TableName name = plan.match().table(Side.SOURCE).name();
        return Stream.of(name.name(), name.toString(), ANY_TABLE)
                        .map(text -> text.toLowerCase(Locale.ROOT))
                        .anyMatch(changedWhole.getOrDefault(mark, Set.of())::contains)
                ? Optional.of("the history table has an entry without a key")
                : Optional.empty();
    }

    /** Whether the table has local timestamps whose zone is not known. */
    public boolean guessesZone(TablePlan plan) {
        return history == null && new TimestampKeys(plan).guessesZone();
    }

    private static ChangeBaseline ofHistory(
            Session source, TableName name, ChangeDetection settings, Map<String, Mark> earlier) {
        HistoryLog log = new HistoryLog(source, name, settings);
        // In this order, so that whoever holds a lower number than the newest began before the clock is read.
        HistoryLog.Extent extent = log.extent(source);
        DatabaseClock clock = source.dialect().clock(source);
        Map<String, Mark> usable = new LinkedHashMap<>();
        Map<String, Set<String>> changedWhole = new HashMap<>();
        earlier.forEach((key, mark) -> {
            Mark.Pending seen = requireNonNull(mark.pending());
            boolean renumbered = seen.entry() >= extent.oldest()
                    && !seen.fingerprint().equals(log.fingerprint(source, seen.entry()));
            if (!renumbered && !extent.hasGapAfter(mark)) {
                usable.put(key, mark);
            }
        });
        List<String> notes = notes(clock);
        if (usable.size() < earlier.size()) {
            notes.add("History table " + name + " is empty or has a gap from a purge, so tables are compared in full");
        }
        Mark last = usable.values().stream().findFirst().orElse(new Mark(0, 0, Math.max(0, extent.oldest() - 1), null));
        long allEndedBefore = clock.oldestOpen() - (clock.seesAll() ? 0 : settings.allowanceMillis());
        Mark.Pending pending = new Mark.Pending(extent.newest(), clock.now(), log.fingerprint(source, extent.newest()));
        Mark.Pending waiting = last.pending();
        long entry = last.entry();
        if (waiting != null && waiting.seenAt() < allEndedBefore) {
            entry = waiting.entry();
        }
        if (clock.now() <= allEndedBefore || log.hasEveryNumber(source, entry, extent.newest())) {
            entry = extent.newest();
        }
        // Read only now, so that it sees every entry that the mark is about to pass.
        usable.forEach((key, mark) -> {
            Set<String> tables = log.tablesChangedWhole(source, mark.entry());
            changedWhole.put(key, tables.size() > MOST_NAMES ? Set.of(ANY_TABLE) : tables);
        });
        // An entry that waits is not replaced by a newer one, or on a busy source none would ever have waited enough.
        Mark next = new Mark(
                clock.oldestOpen(),
                entry,
                last.purged(),
                waiting != null && waiting.entry() > entry ? waiting : pending);
        return new ChangeBaseline(next, usable, changedWhole, name, notes);
    }

    private static List<String> notes(DatabaseClock clock) {
        List<String> notes = new ArrayList<>();
        if (!clock.seesAll()) {
            notes.add(
                    "Not all open transactions of the source can be seen, so one that lasts longer than Late Commit Allowance can be missed until a full run");
        }
        return notes;
    }
}
