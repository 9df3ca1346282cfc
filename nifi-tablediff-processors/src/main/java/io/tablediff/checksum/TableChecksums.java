package io.tablediff.checksum;

import io.tablediff.dialect.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.KeyRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decides, for one table, where checksums pay and where it is quicker to read the rows. */
public final class TableChecksums {
    /** Below this, another round of checksums costs more than the rows that it saves. */
    private static final int ROWS_WORTH_SPLITTING = 300;

    private static final int PARTS_PER_BISECTION = 16;
    private static final int PROBED_PARTS = 3;

    private final TablePlan plan;
    private final RangeSplitter splitter;
    private final Checksummer checksummer;
    private final boolean inDatabase;
    private final boolean usable;

    /** Whether every part of the last chunk differed. Only a hint. */
    private volatile boolean dense;

    public TableChecksums(TablePlan plan, RangeSplitter splitter, long salt) {
        Optional<DatabaseChecksummer> database = DatabaseChecksummer.of(plan, salt);
        this.plan = plan;
        this.splitter = splitter;
        this.checksummer = database.isPresent() ? database.get() : new JvmChecksummer(plan.match(), salt);
        this.inDatabase = database.isPresent();
        // Without ranges one difference means reading all rows, so they are not first read or sorted for a checksum.
        this.usable =
                plan.ranged() || database.filter(hasher -> !hasher.needsOrder()).isPresent();
    }

    /** How rows are hashed, for people. */
    public String method() {
        return !usable
                ? "read once and compared in NiFi"
                : inDatabase ? "hashed inside the databases" : "hashed in NiFi";
    }

    public Verdict check(Sessions sessions, Chunk chunk) {
        if (!usable || chunk.window() != null) {
            return Verdict.unchecked(chunk.range());
        }
        List<Row> splits = chunk.splits() != null
                ? chunk.splits()
                : splitter.split(sessions, chunk.range(), splitter.chunkRows(0), RangeSplitter.PARTS);
        List<KeyRange> parts = chunk.range().split(splits);
        if (dense && parts.size() > 2 * PROBED_PARTS) {
            List<KeyRange> probed = IntStream.range(0, PROBED_PARTS)
                    .mapToObj(i -> parts.get(parts.size() * (2 * i + 1) / (2 * PROBED_PARTS)))
                    .toList();
            if (compare(sessions, chunk, probed).suspects().size() == PROBED_PARTS) {
                return Verdict.unchecked(chunk.range());
            }
        }
        Verdict verdict = compare(sessions, chunk, parts);
        dense = isDense(verdict, parts);
        return isDense(verdict, parts) ? Verdict.unchecked(chunk.range()) : verdict;
    }

    /** Narrows the suspects until reading them is cheaper, and joins those that are neighbours. */
    public Verdict bisect(Sessions sessions, Chunk chunk, Verdict first) {
        long matchedRows = first.matchedRows();
        List<Verdict.Suspect> leaves = new ArrayList<>();
        Deque<Verdict.Suspect> pending = new ArrayDeque<>(first.suspects());
        while (!pending.isEmpty()) {
            Verdict.Suspect suspect = pending.removeFirst();
            boolean worthIt = inDatabase && suspect.rows() > ROWS_WORTH_SPLITTING;
            List<KeyRange> parts = suspect.range()
                    .split(
                            worthIt
                                    ? splitter.split(sessions, suspect.range(), suspect.rows(), PARTS_PER_BISECTION)
                                    : List.of());
            Verdict verdict = parts.size() > 1 ? compare(sessions, chunk, parts) : null;
            if (verdict == null || isDense(verdict, parts)) {
                addLeaf(leaves, suspect.range());
            } else {
                matchedRows += verdict.matchedRows();
                // A part that hardly shrank is one repeated value, or rows that only the unsampled side has.
                verdict.suspects()
                        .reversed()
                        .forEach(part -> pending.addFirst(
                                part.rows() > suspect.rows() * 3 / 4 ? new Verdict.Suspect(part.range(), 0) : part));
            }
        }
        return new Verdict(matchedRows, leaves);
    }

    private Verdict compare(Sessions sessions, Chunk chunk, List<KeyRange> parts) {
        Both<List<Checksum>> checksums = sessions.onBoth(session -> checksummer.of(
                sessions,
                session.side(),
                plan.scan(session.side(), chunk.partition()),
                parts.stream().map(part -> plan.spell(session.side(), part)).toList()));
        long matchedRows = 0;
        long readRows = 0;
        List<Verdict.Suspect> suspects = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Checksum source = checksums.source().get(i);
            Checksum target = checksums.target().get(i);
            long most = Math.max(source.rows(), target.rows());
            readRows += most;
            if (source.digest() != null && source.equals(target)) {
                matchedRows += most;
            } else {
                suspects.add(new Verdict.Suspect(
                        parts.get(i), 2 * Math.min(source.rows(), target.rows()) < most ? 0 : most));
            }
        }
        sessions.throttle(readRows);
        return new Verdict(matchedRows, suspects);
    }

    private static boolean isDense(Verdict verdict, List<KeyRange> parts) {
        return parts.size() > 2 * PROBED_PARTS && verdict.suspects().size() >= parts.size() * 9 / 10;
    }

    private static void addLeaf(List<Verdict.Suspect> leaves, KeyRange range) {
        boolean adjacent =
                !leaves.isEmpty() && Objects.equals(leaves.getLast().range().upTo(), range.after());
        leaves.add(new Verdict.Suspect(
                adjacent ? new KeyRange(leaves.removeLast().range().after(), range.upTo()) : range, 0));
    }
}
