package io.tablediff.checksum;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Column;
import io.tablediff.sql.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, for one table, where checksums pay and where it is quicker to read the rows. */
public final class TableChecksums {
    /** Below this, another round of checksums costs more than the rows that it saves. */
    private static final int ROWS_WORTH_SPLITTING = 100;

    private static final int PARTS_PER_BISECTION = 8;
    /** With more suspects in a chunk, reading them is quicker than hashing them again. */
    private static final int MOST_BISECTED = RangeSplitter.PARTS / 4;
    /** Fewer parts do not show how dense the differences are. */
    private static final int FEWEST_TELLING_PARTS = 6;

    private static final int FIRST_PROBED_PARTS = 4;

    private final TablePlan plan;
    private final RangeSplitter splitter;
    private final Checksummer checksummer;
    private final boolean inDatabase;
    private final boolean usable;
    /** Whether a column can hold large values, so that even a few rows may be much to read. */
    private final boolean largeValues;

    private final @Nullable Both<Column> fingerprints;
    /** How many of a chunk's first parts must differ for the rest not to be hashed. Only a hint, from the chunks before. */
    private volatile int probed = FIRST_PROBED_PARTS;

    /**
     * What is left to read of a chunk.
     *
     * @param bulky whether that may be so much that it pays to read the rows' fingerprints first
     */
    public record Remainder(ChecksumResult verdict, boolean bulky) {}

    /** A range with what the checksums say of it. The rows are those of its larger side. */
    private record Part(KeyRange range, long rows, boolean equal, boolean lopsided) {
        ChecksumResult.Suspect asSuspect(boolean narrowable) {
            return new ChecksumResult.Suspect(range, narrowable && !lopsided ? rows : 0);
        }
    }

    public TableChecksums(TablePlan plan, RangeSplitter splitter, long salt) {
        Optional<DatabaseChecksummer> database = DatabaseChecksummer.of(plan, salt);
        this.plan = plan;
        this.splitter = splitter;
        this.checksummer = database.isPresent() ? database.get() : new JvmChecksummer(plan.match(), salt);
        this.inDatabase = database.isPresent();
        this.largeValues =
                plan.match().pairs().stream().anyMatch(pair -> pair.types().any(type -> type.size() != null));
        this.fingerprints = database.flatMap(DatabaseChecksummer::fingerprints).orElse(null);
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

    /** For each side, a column that stands for the whole row. Empty where reading the values is as quick. */
    public Optional<Both<Column>> fingerprints() {
        return Optional.ofNullable(fingerprints);
    }

    public ChecksumResult check(Sessions sessions, Chunk chunk) {
        if (!usable || chunk.window() != null) {
            return ChecksumResult.unchecked(chunk.range());
        }
        List<Row> splits = chunk.splits() != null
                ? chunk.splits()
                : splitter.split(sessions, chunk.range(), splitter.chunkRows(0), RangeSplitter.PARTS);
        List<KeyRange> ranges = chunk.range().split(splits);
        int first = ranges.size() < FEWEST_TELLING_PARTS ? 0 : probed;
        List<Part> parts = new ArrayList<>(first == 0 ? List.of() : compare(sessions, chunk, ranges.subList(0, first)));
        boolean dense = first > 0 && parts.stream().noneMatch(Part::equal);
        if (!dense) {
            parts.addAll(compare(sessions, chunk, ranges.subList(first, ranges.size())));
            dense = isDense(parts);
        }
        probed = dense ? 1 : 0;
        return dense
                ? ChecksumResult.unchecked(chunk.range())
                : new ChecksumResult(
                        matchedRows(parts),
                        parts.stream()
                                .filter(part -> !part.equal())
                                .map(part -> part.asSuspect(true))
                                .toList());
    }

    /** Narrows the suspects until reading them is cheaper, and joins those that are neighbours. */
    public Remainder bisect(Sessions sessions, Chunk chunk, ChecksumResult first) {
        ChecksumResult verdict = first;
        boolean sparse = first.suspects().size() <= MOST_BISECTED;
        while (inDatabase && sparse && verdict.suspects().stream().anyMatch(TableChecksums::isWorthSplitting)) {
            verdict = narrow(sessions, chunk, verdict);
        }
        boolean narrowed = sparse && verdict.suspects().stream().allMatch(suspect -> suspect.rows() > 0);
        return new Remainder(verdict.withNeighboursJoined(), !narrowed || largeValues);
    }

    /** One round for all the suspects together, since each round is a trip to the databases. */
    private ChecksumResult narrow(Sessions sessions, Chunk chunk, ChecksumResult verdict) {
        List<List<KeyRange>> splits = verdict.suspects().stream()
                .map(suspect -> split(sessions, suspect))
                .toList();
        List<Part> all =
                compare(sessions, chunk, splits.stream().flatMap(List::stream).toList());
        List<ChecksumResult.Suspect> suspects = new ArrayList<>();
        int next = 0;
        for (int i = 0; i < splits.size(); i++) {
            ChecksumResult.Suspect whole = verdict.suspects().get(i);
            List<Part> parts = all.subList(next, next + splits.get(i).size());
            next += parts.size();
            if (parts.isEmpty()) {
                suspects.add(new ChecksumResult.Suspect(whole.range(), 0));
            }
            boolean dense = isDense(parts);
            // A part that hardly shrank is one repeated value, or rows that only the unsampled side has.
            parts.stream()
                    .filter(part -> !part.equal())
                    .forEach(part -> suspects.add(part.asSuspect(!dense && part.rows() <= whole.rows() * 3 / 4)));
        }
        return new ChecksumResult(verdict.matchedRows() + matchedRows(all), suspects);
    }

    /** Empty if the suspect stays whole. */
    private List<KeyRange> split(Sessions sessions, ChecksumResult.Suspect suspect) {
        List<Row> bounds = isWorthSplitting(suspect)
                ? splitter.split(sessions, suspect.range(), suspect.rows(), PARTS_PER_BISECTION)
                : List.of();
        return bounds.isEmpty() ? List.of() : suspect.range().split(bounds);
    }

    private List<Part> compare(Sessions sessions, Chunk chunk, List<KeyRange> ranges) {
        Both<List<Checksum>> checksums = sessions.onBoth(session -> checksummer.of(
                sessions,
                session.side(),
                plan.scan(session.side(), chunk.partition()),
                ranges.stream().map(range -> plan.spell(session.side(), range)).toList()));
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < ranges.size(); i++) {
            Checksum source = checksums.source().get(i);
            Checksum target = checksums.target().get(i);
            long most = Math.max(source.rows(), target.rows());
            parts.add(new Part(
                    ranges.get(i),
                    most,
                    source.digest() != null && source.equals(target),
                    2 * Math.min(source.rows(), target.rows()) < most));
        }
        sessions.throttle(parts.stream().mapToLong(Part::rows).sum());
        return parts;
    }

    private static boolean isWorthSplitting(ChecksumResult.Suspect suspect) {
        return suspect.rows() > ROWS_WORTH_SPLITTING;
    }

    private static long matchedRows(List<Part> parts) {
        return parts.stream().filter(Part::equal).mapToLong(Part::rows).sum();
    }

    private static boolean isDense(List<Part> parts) {
        return parts.size() >= FEWEST_TELLING_PARTS
                && parts.stream().filter(part -> !part.equal()).count() >= parts.size() * 9L / 10;
    }
}
