package io.tablediff.strategy;

import com.google.common.collect.Lists;
import io.tablediff.checksum.ChecksumResult;
import io.tablediff.checksum.ChecksumResult.Suspect;
import io.tablediff.checksum.RangeChecksums;
import io.tablediff.checksum.RangeChecksums.Part;
import io.tablediff.compare.FingerprintComparer;
import io.tablediff.compare.RowComparer;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.incremental.WindowComparer;
import io.tablediff.model.Both;
import io.tablediff.model.Change;
import io.tablediff.model.Row;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Compares the chunks of one table in one run, in the ways that its {@link Strategy} chooses. Safe to share between threads. */
public final class TableComparer {
    private final TablePlan plan;
    private final RangeSplitter splitter;
    private final RangeChecksums checksums;
    private final Strategy strategy;

    public TableComparer(TablePlan plan, long salt) {
        this.plan = plan;
        this.splitter = new RangeSplitter(plan);
        this.checksums = new RangeChecksums(plan, salt);
        this.strategy = Strategy.of(plan, checksums);
    }

    public RangeSplitter splitter() {
        return splitter;
    }

    public Strategy.Hashing hashing() {
        return strategy.hashing();
    }

    /** Finds the parts of a chunk that need no reading. */
    public ChecksumResult checksum(Sessions sessions, Chunk chunk) {
        if (strategy.hashing() == Strategy.Hashing.NONE || chunk.window() != null) {
            return ChecksumResult.unchecked(chunk.range());
        }
        List<Row> splits = chunk.splits() != null
                ? chunk.splits()
                : splitter.split(sessions, chunk.range(), splitter.chunkRows(0), RangeSplitter.PARTS);
        List<KeyRange> ranges = chunk.range().split(splits);
        int probed = strategy.partsToProbe(ranges.size());
        List<Part> parts = new ArrayList<>(
                probed == 0 ? List.of() : checksums.compare(sessions, chunk, ranges.subList(0, probed)));
        if (probed == 0 || parts.stream().anyMatch(Part::equal)) {
            parts.addAll(checksums.compare(sessions, chunk, ranges.subList(probed, ranges.size())));
        }
        return strategy.afterHashing(chunk.range(), parts, parts.size() == ranges.size());
    }

    /** Gives the consumer each difference in what the checksums left, and returns the chunk's rows on each side. */
    public Both<Long> compare(
            Sessions sessions, Chunk chunk, ChecksumResult first, BiConsumer<Difference, @Nullable Change> differing) {
        ChangeWindow window = chunk.window();
        if (window != null) {
            return new WindowComparer(sessions, plan).compare(window, differing);
        }
        ChecksumResult left = first;
        while (strategy.bisects(first) && left.suspects().stream().anyMatch(strategy::isWorthBisecting)) {
            left = bisect(sessions, chunk, left);
        }
        Both<Long> rows = new Both<>(left.matchedRows(), left.matchedRows());
        try (RowComparer comparer = new RowComparer(sessions, plan, chunk, row -> differing.accept(row, null))) {
            for (List<KeyRange> ranges : Lists.partition(left.suspectRanges(), comparer.rangesPerRead())) {
                Both<Long> read = read(comparer, ranges, strategy.nextReading(first, left));
                rows = new Both<>(rows.source() + read.source(), rows.target() + read.target());
            }
            comparer.finish();
        }
        return rows;
    }

    /** One round for all the suspects together, since each round is a trip to the databases. */
    private ChecksumResult bisect(Sessions sessions, Chunk chunk, ChecksumResult before) {
        List<List<KeyRange>> cuts = before.suspects().stream()
                .map(suspect -> cut(sessions, suspect))
                .toList();
        List<Part> parts = checksums.compare(
                sessions, chunk, cuts.stream().flatMap(List::stream).toList());
        long matchedRows = before.matchedRows();
        List<Suspect> suspects = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < cuts.size(); i++) {
            int end = start + cuts.get(i).size();
            ChecksumResult after = strategy.afterBisecting(before.suspects().get(i), parts.subList(start, end));
            matchedRows += after.matchedRows();
            suspects.addAll(after.suspects());
            start = end;
        }
        return new ChecksumResult(matchedRows, suspects);
    }

    /** Empty if the suspect stays whole. */
    private List<KeyRange> cut(Sessions sessions, Suspect suspect) {
        List<Row> bounds = strategy.isWorthBisecting(suspect)
                ? splitter.split(sessions, suspect.range(), suspect.rows(), Strategy.PARTS_PER_BISECTION)
                : List.of();
        return bounds.isEmpty() ? List.of() : suspect.range().split(bounds);
    }

    private Both<Long> read(RowComparer comparer, List<KeyRange> ranges, Strategy.Reading reading) {
        if (reading == Strategy.Reading.FINGERPRINTS) {
            FingerprintComparer fingerprints =
                    new FingerprintComparer(plan, checksums.fingerprints().orElseThrow());
            Optional<Both<Long>> rows = comparer.readFingerprints(fingerprints, ranges);
            if (rows.isPresent()) {
                return rows.get();
            }
            strategy.fingerprintsGaveUp();
        }
        return comparer.readAllValues(ranges);
    }
}
