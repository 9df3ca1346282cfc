package io.tablediff.plan;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Limits;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.rows.RowSource;
import io.tablediff.rows.RowSource.Span;
import io.tablediff.sql.KeyRange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds bounds that cut a table into chunks, and chunks into parts. Any ascending bounds are right; even ones are fast. */
public final class RangeSplitter {
    /** A chunk's parts are checksummed one by one, so a difference is narrowed down without hashing the chunk again. */
    public static final int PARTS = 32;

    /** Bounds are kept in the checkpoint. */
    private static final int LONGEST_BOUND_BYTES = 2_000;

    private static final int MOST_SAMPLES_PER_PART = 64;
    private static final int SMALLEST_SPLIT_TABLE = 500;

    private final TablePlan plan;
    private final Side side;
    private final RowSource source;
    private volatile @Nullable Span span;

    /** A chunk's range and the bounds of its parts. */
    public record Cut(KeyRange range, List<Row> splits) {}

    public RangeSplitter(TablePlan plan) {
        this.plan = plan;
        this.side = plan.layout().sampled();
        this.source = plan.unfiltered(side);
    }

    /** The chunk of this number, which starts after the given bound. The last one is open at its upper end. */
    public Cut next(Sessions sessions, @Nullable Row after, int number) {
        if (!plan.ranged() || number >= Limits.CHUNKS_PER_TABLE - 1) {
            return new Cut(new KeyRange(after, null), List.of());
        }
        long rows = chunkRows(number);
        return denseCut(sessions, after, rows).orElseGet(() -> walk(sessions, after, rows));
    }

    /** Bounds for about this many parts of a range that holds about this many rows. */
    public List<Row> split(Sessions sessions, KeyRange range, long rows, int parts) {
        if (!plan.ranged()) {
            return List.of();
        }
        if (isInteger() && range.after() != null && range.upTo() != null) {
            Span inside = new Span(number(range.after()).add(BigInteger.ONE), number(range.upTo()));
            if (inside.size().compareTo(BigInteger.valueOf(2 * rows)) <= 0) {
                return evenly(inside, parts);
            }
        }
        List<Row> bounds =
                usable(source.sample(sessions, plan.spell(side, range), Math.ceilDiv(rows, parts), 4 * parts));
        return bounds.stream().filter(bound -> !bound.equals(range.upTo())).toList();
    }

    /** Grows with the estimate, and again near the limit on chunks, in case the estimate was far too low. */
    public long chunkRows(int number) {
        int planned = Limits.CHUNKS_PER_TABLE * 19 / 20;
        long rows = Math.max(
                plan.settings().comparison().chunkSize(),
                Math.ceilDiv(plan.layout().estimatedRows(), planned));
        return rows << Math.max(0, (number - planned) / 25);
    }

    /** Where unique whole numbers have few gaps, bounds are computed and the index is not walked. */
    private Optional<Cut> denseCut(Sessions sessions, @Nullable Row after, long rows) {
        long estimate = plan.layout().estimatedRows();
        if (!isInteger()
                || estimate <= rows
                || !plan.match().keyNames(Side.SOURCE).equals(plan.layout().rangeColumns())) {
            return Optional.empty();
        }
        Span all = span(sessions);
        if (all.size().signum() <= 0 || all.size().compareTo(BigInteger.valueOf(2 * estimate)) > 0) {
            return Optional.empty();
        }
        BigInteger width = all.size()
                .multiply(BigInteger.valueOf(rows))
                .divide(BigInteger.valueOf(estimate))
                .max(BigInteger.valueOf(rows));
        BigInteger lowest = after == null ? all.lowest() : number(after).add(BigInteger.ONE);
        BigInteger highest = lowest.add(width).subtract(BigInteger.ONE).min(all.highest());
        Row upTo = highest.equals(all.highest()) ? null : Row.of(highest.toString());
        if (upTo != null && !fitsBothSides(upTo)) {
            return Optional.empty();
        }
        return Optional.of(new Cut(new KeyRange(after, upTo), evenly(new Span(lowest, highest), PARTS)));
    }

    /** Samples the index from the bound on, until a chunk's rows are passed or the table ends. */
    private Cut walk(Sessions sessions, @Nullable Row after, long rows) {
        long partRows = Math.ceilDiv(rows, PARTS);
        long estimate = plan.layout().estimatedRows();
        // A table of less than a chunk can still take long to hash, if its rows are large. So it too is cut into parts,
        // which takes closer samples.
        long stride = after == null && estimate < rows / 2
                ? Math.max(estimate / PARTS, Math.ceilDiv(partRows, MOST_SAMPLES_PER_PART))
                : partRows;
        int wanted = (int) (rows / stride);
        KeyRange ahead = plan.spell(side, new KeyRange(after, null));
        while (true) {
            List<Row> samples = source.sample(sessions, ahead, stride, wanted);
            List<Row> bounds = usable(samples);
            long samplesPerPart = Math.max(
                    1,
                    samples.size() * stride <= SMALLEST_SPLIT_TABLE
                            ? partRows / stride
                            : Math.round((float) bounds.size() / PARTS));
            if (samples.size() < wanted) {
                return new Cut(new KeyRange(after, null), everyNth(bounds, samplesPerPart));
            }
            if (!bounds.isEmpty()) {
                return new Cut(
                        new KeyRange(after, bounds.getLast()),
                        everyNth(bounds.subList(0, bounds.size() - 1), samplesPerPart));
            }
            ahead = new KeyRange(samples.getLast(), null);
        }
    }

    private static List<Row> everyNth(List<Row> bounds, long n) {
        return IntStream.range(0, bounds.size())
                .filter(i -> (i + 1) % n == 0)
                .mapToObj(bounds::get)
                .toList();
    }

    /** In the source's spelling, without repeats and without what one side cannot hold. */
    private List<Row> usable(List<Row> samples) {
        return samples.stream()
                .flatMap(sample -> side == Side.SOURCE ? Stream.of(sample) : plan.convertBound(side, sample).stream())
                .filter(bound -> bound.bytes() <= LONGEST_BOUND_BYTES && fitsBothSides(bound))
                .distinct()
                .toList();
    }

    private List<Row> evenly(Span inside, int parts) {
        return IntStream.range(1, parts)
                .mapToObj(
                        part -> inside.size().multiply(BigInteger.valueOf(part)).divide(BigInteger.valueOf(parts)))
                .filter(offset -> offset.signum() > 0)
                .distinct()
                .map(offset -> Row.of(
                        inside.lowest().add(offset).subtract(BigInteger.ONE).toString()))
                .filter(this::fitsBothSides)
                .toList();
    }

    private boolean fitsBothSides(Row bound) {
        return plan.convertBound(Side.SOURCE, bound)
                .flatMap(converted -> plan.convertBound(Side.TARGET, converted))
                .isPresent();
    }

    private Span span(Sessions sessions) {
        Span known = span;
        if (known == null) {
            known = source.span(sessions).orElse(new Span(BigInteger.ONE, BigInteger.ZERO));
            span = known;
        }
        return known;
    }

    private boolean isInteger() {
        return plan.rangePairs().size() == 1
                && plan.rangePairs().getFirst().types().all(type -> type.isInteger() && !type.fits("NaN"));
    }

    private static BigInteger number(Row bound) {
        return new BigDecimal(bound.get(0)).toBigInteger();
    }
}
