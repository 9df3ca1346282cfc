package io.tablediff.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.tablediff.checksum.TableChecksums;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Column;
import io.tablediff.sql.Sql;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For ranges in which differences are too many to bisect and too few to read every value: reads each row's key and
 * fingerprint, and then only the rows whose fingerprint the other side lacks. Serves all the tasks of one table.
 */
public final class FingerprintComparer {
    private static final int MOST_BYTES = 16 << 20;
    /** Up to one row in this many may differ. Beyond that, looking them up costs more than reading all. */
    private static final int ROWS_PER_DIFFERENCE = 5;

    private static final int DIFFERENCES_ALWAYS_TAKEN = 200;
    private static final int PAUSE_AFTER_GIVING_UP = 16;
    private static final int KEYS_PER_FETCH = 1_000;

    private final TableMatch match;
    private final @Nullable Both<List<Column>> columns;
    private final Both<String> order;
    private final AtomicInteger pause = new AtomicInteger();

    public FingerprintComparer(TablePlan plan, TableChecksums checksums) {
        this.match = plan.match();
        this.columns = checksums
                .fingerprints()
                .filter(any -> plan.ranged() && Both.of(match::enforcesKey).all(enforced -> enforced))
                .map(prints ->
                        Both.of(side -> Stream.concat(match.keyColumns(side).stream(), Stream.of(prints.on(side)))
                                .toList()))
                .orElse(null);
        this.order = Both.of(side -> plan.scan(side, null)).map(scan -> scan.orderBy(scan.rangeColumns()));
    }

    /**
     * Gives the consumer each side's rows that are not proven equal, and returns how many rows each side has. Empty, with
     * nothing given, if the rows must all be read.
     */
    Optional<Both<Long>> sift(Sessions sessions, Function<Side, Sql> from, Consumer<Difference> unproven) {
        Both<List<Column>> selected = columns;
        if (selected == null || pause.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
            return Optional.empty();
        }
        Both<Map<String, Row>> unmatched = Both.of(side -> new LinkedHashMap<>());
        Both<Long> rows;
        boolean few;
        try (CursorPair prints = new CursorPair(sessions, selected::on, from, order::on)) {
            few = cancelOut(prints, unmatched);
            rows = prints.counts();
        }
        try (RowFile source = new RowFile();
                RowFile target = new RowFile()) {
            Both<RowFile> found = new Both<>(source, target);
            if (few
                    && sessions.onBoth(session -> fetch(
                                    sessions,
                                    session.side(),
                                    unmatched.on(session.side()).values(),
                                    found.on(session.side())))
                            .all(complete -> complete)) {
                source.forEach(unproven);
                target.forEach(unproven);
                return Optional.of(rows);
            }
        }
        pause.set(PAUSE_AFTER_GIVING_UP);
        return Optional.empty();
    }

    /** Leaves each side's rows without an equal, by fingerprint. False as soon as they are too many. */
    private static boolean cancelOut(CursorPair prints, Both<Map<String, Row>> unmatched) {
        Row source = prints.next(Side.SOURCE);
        Row target = prints.next(Side.TARGET);
        long bytes = 0;
        for (long turn = 0; source != null || target != null; turn++) {
            if (source != null && target != null && print(source).equals(print(target))) {
                source = prints.next(Side.SOURCE);
                target = prints.next(Side.TARGET);
            } else if (source != null && unmatched.target().remove(print(source)) != null) {
                source = prints.next(Side.SOURCE);
            } else if (target != null && unmatched.source().remove(print(target)) != null) {
                target = prints.next(Side.TARGET);
            } else {
                bytes += keep(source, unmatched.source()) + keep(target, unmatched.target());
                long most = DIFFERENCES_ALWAYS_TAKEN + turn / ROWS_PER_DIFFERENCE;
                if (bytes > MOST_BYTES || unmatched.any(rows -> rows.size() > most)) {
                    return false;
                }
                source = prints.next(Side.SOURCE);
                target = prints.next(Side.TARGET);
            }
        }
        return true;
    }

    /** Returns the bytes that it takes; too many if the fingerprint repeats, as only one that failed to print can. */
    private static long keep(@Nullable Row row, Map<String, Row> unmatched) {
        if (row == null) {
            return 0;
        }
        return unmatched.put(print(row), row) == null ? row.bytes() : MOST_BYTES + 1;
    }

    /** False unless each key finds a row, since a row that is not found would pass for equal. */
    private boolean fetch(Sessions sessions, Side side, Collection<Row> keys, RowFile found) {
        return Lists.partition(List.copyOf(keys), KEYS_PER_FETCH).stream()
                .allMatch(batch -> fetchBatch(sessions, side, batch, found));
    }

    private boolean fetchBatch(Sessions sessions, Side side, List<Row> keys, RowFile found) {
        List<Difference> wanted = keys.stream()
                .map(key -> Difference.onlyOn(side, match.withKey(key)))
                .toList();
        Multiset<Row> missing = HashMultiset.create(Lists.transform(wanted, row -> row.identity(match)));
        new KeyLookup(match, side).stream(sessions, wanted, List.of(), row -> {
            if (missing.remove(match.identity(side, row))) {
                found.add(Difference.onlyOn(side, row));
            }
        });
        return missing.isEmpty();
    }

    private static String print(Row row) {
        return requireNonNull(row.get(row.size() - 1));
    }
}
