package io.tablediff.strategy;

import io.tablediff.checksum.ChecksumResult;
import io.tablediff.checksum.TableChecksums;
import io.tablediff.compare.FingerprintComparer;
import io.tablediff.compare.RowComparer;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.incremental.WindowComparer;
import io.tablediff.model.Both;
import io.tablediff.model.Change;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.TablePlan;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Compares the chunks of one table in one run. Safe to share between threads. */
public final class TableComparer {
    private final TablePlan plan;
    private final RangeSplitter splitter;
    private final TableChecksums checksums;
    private final FingerprintComparer fingerprints;

    public TableComparer(TablePlan plan, long salt) {
        this.plan = plan;
        this.splitter = new RangeSplitter(plan);
        this.checksums = new TableChecksums(plan, splitter, salt);
        this.fingerprints = new FingerprintComparer(plan, checksums);
    }

    public RangeSplitter splitter() {
        return splitter;
    }

    /** Finds the parts of a chunk that need no reading. */
    public ChecksumResult checksum(Sessions sessions, Chunk chunk) {
        return checksums.check(sessions, chunk);
    }

    /** Gives the consumer each difference in what the checksums left, and returns the chunk's rows on each side. */
    public Both<Long> compare(
            Sessions sessions, Chunk chunk, ChecksumResult first, BiConsumer<Difference, @Nullable Change> differing) {
        ChangeWindow window = chunk.window();
        if (window != null) {
            return new WindowComparer(sessions, plan).compare(window, differing);
        }
        TableChecksums.Remainder remainder = checksums.bisect(sessions, chunk, first);
        return new RowComparer(sessions, plan, row -> differing.accept(row, null))
                .compare(chunk, remainder.verdict(), remainder.bulky() ? Optional.of(fingerprints) : Optional.empty());
    }
}
