package io.tablediff.compare;

import com.google.common.collect.Lists;
import io.tablediff.checksum.ChecksumResult;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Compares the rows of a chunk's suspect ranges. Serves one chunk. */
public final class RowComparer {
    private final Sessions sessions;
    private final TablePlan plan;
    private final TableMatch match;
    private final Consumer<Difference> differing;
    private final boolean confirms;
    private final Both<Boolean> uniqueKeys;

    /** The consumer gets each difference once. */
    public RowComparer(Sessions sessions, TablePlan plan, Consumer<Difference> differing) {
        this.sessions = sessions;
        this.plan = plan;
        this.match = plan.match();
        this.differing = differing;
        this.confirms = OneSidedLookup.isNeeded(plan);
        this.uniqueKeys = Both.of(match::enforcesKey);
    }

    /** Returns the rows checked on each side. Without a sieve, all values of the suspects are read. */
    public Both<Long> compare(Chunk chunk, ChecksumResult verdict, Optional<FingerprintComparer> sieve) {
        OneSidedLookup confirmation = new OneSidedLookup(sessions, plan, differing);
        Both<Integer> rangesPerScan =
                Both.of(side -> plan.scan(side, chunk.partition()).mostRanges());
        long sourceRows = verdict.matchedRows();
        long targetRows = verdict.matchedRows();
        // One-sided rows come only after the cursors are closed, so their connections are free for the lookups.
        try (RowMatcher matcher = new RowMatcher(match, row -> {
            if (confirms && row.kind() != DiffKind.CHANGED) {
                confirmation.add(row);
            } else {
                differing.accept(row);
            }
        })) {
            for (List<ChecksumResult.Suspect> suspects :
                    Lists.partition(verdict.suspects(), Math.min(rangesPerScan.source(), rangesPerScan.target()))) {
                Function<Side, Sql> from = side -> plan.scan(side, chunk.partition())
                        .from(suspects.stream()
                                .map(suspect -> plan.spell(side, suspect.range()))
                                .toList());
                Both<Long> rows = sieve.flatMap(used -> used.sift(sessions, from, matcher::add))
                        .orElseGet(() -> read(from, matcher));
                sourceRows += rows.source();
                targetRows += rows.target();
            }
            matcher.finish();
        }
        confirmation.flush();
        return new Both<>(sourceRows, targetRows);
    }

    private Both<Long> read(Function<Side, Sql> from, RowMatcher matcher) {
        try (CursorPair rows = new CursorPair(sessions, match::columns, from, side -> "")) {
            merge(rows, matcher);
            return rows.counts();
        }
    }

    /** Where both sides come in one order, partners meet here and few rows wait. No order is relied on. */
    private void merge(CursorPair rows, RowMatcher matcher) {
        Row source = rows.next(Side.SOURCE);
        Row target = rows.next(Side.TARGET);
        while (source != null && target != null) {
            if (!settle(source, target)) {
                // A side whose partner is already waiting has fallen behind, and catches up alone.
                if (matcher.awaits(Side.SOURCE, source)) {
                    matcher.add(Difference.of(source, null));
                    source = rows.next(Side.SOURCE);
                    continue;
                }
                if (matcher.awaits(Side.TARGET, target)) {
                    matcher.add(Difference.of(null, target));
                    target = rows.next(Side.TARGET);
                    continue;
                }
                matcher.add(Difference.of(source, null));
                matcher.add(Difference.of(null, target));
            }
            source = rows.next(Side.SOURCE);
            target = rows.next(Side.TARGET);
        }
        Side longer = source != null ? Side.SOURCE : Side.TARGET;
        boolean lastWord = !confirms && uniqueKeys.on(longer);
        for (Row row = source != null ? source : target; row != null; row = rows.next(longer)) {
            if (lastWord && matcher.lacks(longer, row)) {
                differing.accept(Difference.onlyOn(longer, row));
            } else {
                matcher.add(Difference.onlyOn(longer, row));
            }
        }
    }

    /** False unless the two have one key. Rows without a key are never settled here, as their copies must be counted. */
    private boolean settle(Row source, Row target) {
        if (!match.keyed()) {
            return false;
        }
        if (match.equal(source, target)) {
            return true;
        }
        boolean partners = match.identity(Side.SOURCE, source).equals(match.identity(Side.TARGET, target));
        if (partners) {
            differing.accept(Difference.of(source, target));
        }
        return partners;
    }
}
