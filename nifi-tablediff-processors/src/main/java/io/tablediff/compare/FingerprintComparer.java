package io.tablediff.compare;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.Computed;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Projection;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads each row's key and fingerprint, which is a short value that stands for the whole row, and then only the rows
 * whose fingerprint the other side lacks. It needs ranges, and a key that both sides enforce.
 */
public final class FingerprintComparer {
    private static final int MOST_BYTES = 16 << 20;

    /** Up to one row in this many may differ. Beyond that, looking them up costs more than reading all. */
    private static final int ROWS_PER_DIFFERENCE = 5;

    private static final int DIFFERENCES_ALWAYS_TAKEN = 200;
    private static final int KEYS_PER_FETCH = 1_000;

    private final TablePlan plan;
    private final TableMatch match;
    private final Both<Computed> fingerprints;

    private record KeyedFingerprint(Row key, String fingerprint) {}

    public FingerprintComparer(TablePlan plan, Both<Computed> fingerprints) {
        this.plan = plan;
        this.match = plan.match();
        this.fingerprints = fingerprints;
    }

    /**
     * Gives the consumer each side's rows that are not proven equal, and returns how many rows each side has. Empty, with
     * nothing given, if the rows must all be read.
     */
    Optional<Both<Long>> compare(
            Sessions sessions, Both<RowSource> rows, List<KeyRange> ranges, Consumer<Difference> unproven) {
        Unmatched unmatched;
        Both<Long> counts;
        try (StreamPair<KeyedFingerprint> streams = new StreamPair<>(
                sessions, side -> rows.on(side).scanInOrder(sessions, projection(side), plan.spell(side, ranges)))) {
            unmatched = new Unmatched(streams);
            if (!streams.merge(unmatched)) {
                return Optional.empty();
            }
            counts = streams.counts();
        }
        try (RowFile source = new RowFile();
                RowFile target = new RowFile()) {
            Both<RowFile> found = new Both<>(source, target);
            Both<Boolean> complete = sessions.onBoth(session -> {
                Side side = session.side();
                return fetch(sessions, side, unmatched.keys.on(side).values(), found.on(side));
            });
            if (!complete.all(all -> all)) {
                return Optional.empty();
            }
            source.forEach(unproven);
            target.forEach(unproven);
            return Optional.of(counts);
        }
    }

    private Projection<KeyedFingerprint> projection(Side side) {
        return Projection.of(match.keyColumns(side), fingerprints.on(side), KeyedFingerprint::new);
    }

    /** False unless each key finds a row, since a row that is not found would pass for equal. */
    private boolean fetch(Sessions sessions, Side side, Collection<Row> keys, RowFile found) {
        KeyLookup lookup = new KeyLookup(match, side);
        for (List<Row> batch : Iterables.partition(keys, KEYS_PER_FETCH)) {
            List<Difference> wanted = batch.stream()
                    .map(key -> Difference.onlyOn(side, match.withKey(key)))
                    .toList();
            Multiset<Row> missing = HashMultiset.create(Lists.transform(wanted, row -> row.identity(match)));
            lookup.stream(sessions, wanted, Projection.of(match.columns(side)), row -> row, (identity, row) -> {
                if (missing.remove(identity)) {
                    found.add(Difference.onlyOn(side, row));
                }
            });
            if (!missing.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** The keys of each side's rows that have no equal so far, by fingerprint. Gives up as soon as they are too many. */
    private static final class Unmatched implements StreamPair.Pairing<KeyedFingerprint> {
        private final Both<Map<String, Row>> keys = Both.of(side -> new LinkedHashMap<>());
        private final StreamPair<KeyedFingerprint> streams;
        private long bytes;

        Unmatched(StreamPair<KeyedFingerprint> streams) {
            this.streams = streams;
        }

        @Override
        public boolean pair(KeyedFingerprint source, KeyedFingerprint target) {
            return source.fingerprint().equals(target.fingerprint());
        }

        @Override
        public boolean pairWithWaiting(Side side, KeyedFingerprint row) {
            return keys.on(side.other()).remove(row.fingerprint()) != null;
        }

        @Override
        public boolean keep(Side side, KeyedFingerprint row, boolean last) {
            // Keys are unique, so only the fingerprint of rows that were too long to print can repeat.
            boolean repeats = keys.on(side).put(row.fingerprint(), row.key()) != null;
            bytes += row.key().bytes() + row.fingerprint().length();
            long most = DIFFERENCES_ALWAYS_TAKEN + streams.count(side) / ROWS_PER_DIFFERENCE;
            return !repeats && bytes <= MOST_BYTES && keys.on(side).size() <= most;
        }
    }
}
