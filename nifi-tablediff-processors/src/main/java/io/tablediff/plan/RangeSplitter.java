package io.tablediff.plan;

import com.google.common.primitives.Ints;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Limits;
import io.tablediff.model.Numbers;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Scan;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds bounds that cut a table into chunks, and chunks into parts. Any ascending bounds are right; even ones are fast. */
public final class RangeSplitter {
    /** A chunk's parts are checksummed one by one, so a difference is narrowed down without hashing the chunk again. */
    public static final int PARTS = 32;

    /** Bounds are kept in the checkpoint. */
    private static final int LONGEST_BOUND_BYTES = 2_000;

    private static final int ROWS_PER_FETCH = 1_000;
    private static final int SMALLEST_SPLIT_TABLE = 500;

    private final TablePlan plan;
    private final Side side;
    private final Scan scan;
    private volatile @Nullable Span span;

    /** A chunk's range and the bounds of its parts. */
    public record Cut(KeyRange range, List<Row> splits) {}

    private record Span(BigInteger lowest, BigInteger highest) {
        BigInteger size() {
            return highest.subtract(lowest).add(BigInteger.ONE);
        }
    }

    public RangeSplitter(TablePlan plan) {
        this.plan = plan;
        this.side = plan.layout().sampled();
        this.scan = plan.scan(side, null).where(Sql.EMPTY);
    }

    /** The chunk of this number, which starts after the given bound. The last one is open at its upper end. */
    public Cut next(Sessions sessions, @Nullable Row after, int number) {
        if (!plan.ranged() || number >= Limits.CHUNKS_PER_TABLE - 1) {
            return new Cut(new KeyRange(after, null), List.of());
        }
        long rows = chunkRows(number);
        Cut cut = denseCut(sessions, after, rows).orElseGet(() -> walk(sessions, after, rows));
        long estimate = Math.max(plan.layout().estimatedRows(), cut.splits().size() * Math.ceilDiv(rows, PARTS));
        // A table of less than a chunk can still take long to hash, if its rows are large.
        boolean coarse = cut.range().equals(KeyRange.ALL)
                && cut.splits().size() < PARTS / 2
                && estimate > SMALLEST_SPLIT_TABLE
                && estimate < rows;
        return coarse ? new Cut(KeyRange.ALL, split(sessions, KeyRange.ALL, estimate, PARTS)) : cut;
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
        List<Row> bounds = usable(sample(sessions, plan.spell(side, range), Math.ceilDiv(rows, parts), 4 * parts));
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

    private Cut walk(Sessions sessions, @Nullable Row after, long rows) {
        long stride = Math.ceilDiv(rows, PARTS);
        int wanted = (int) (rows / stride);
        KeyRange ahead = plan.spell(side, new KeyRange(after, null));
        while (true) {
            List<Row> samples = sample(sessions, ahead, stride, wanted);
            List<Row> bounds = usable(samples);
            if (samples.size() < wanted) {
                return new Cut(new KeyRange(after, null), bounds);
            }
            if (!bounds.isEmpty()) {
                return new Cut(new KeyRange(after, bounds.getLast()), bounds.subList(0, bounds.size() - 1));
            }
            ahead = new KeyRange(samples.getLast(), null);
        }
    }

    /** About one key in every stride, in order. Drawing at random lets one statement walk the index for many bounds. */
    private List<Row> sample(Sessions sessions, KeyRange range, long stride, int count) {
        Session session = sessions.on(side);
        Optional<String> limit = session.dialect().limit(count);
        Optional<String> random = limit.flatMap(any -> session.dialect().random());
        Sql notNull = scan.rangeColumns().getFirst().mayHoldNull()
                ? Sql.of(scan.rangeColumns().getFirst().quoted(), " IS NOT NULL")
                : Sql.EMPTY;
        Sql drawn = stride == 1
                ? Sql.EMPTY
                : random.map(draw -> Sql.of(draw, " < " + 1.0 / stride)).orElse(Sql.EMPTY);
        Sql from = Sql.of(scan.where(Sql.and(List.of(notNull, drawn))).from(range), scan.orderBy(scan.rangeColumns()));
        List<Row> samples = new ArrayList<>();
        if (random.isPresent()) {
            try (Cursor cursor = session.open(scan.rangeColumns(), Sql.of(from, limit.orElseThrow()), 0, 0)) {
                cursor.forEach(samples::add);
            }
            return samples;
        }
        try (Cursor cursor =
                session.open(scan.rangeColumns(), from, ROWS_PER_FETCH, Ints.saturatedCast(stride * count))) {
            for (long position = 1; samples.size() < count; position++) {
                Row row = position % stride == 0 ? cursor.next() : null;
                if (row != null) {
                    samples.add(row);
                } else if (!cursor.skip()) {
                    break;
                }
            }
        }
        return samples;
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
            String column = scan.rangeColumns().getFirst().quoted();
            Session session = sessions.on(side);
            // Two statements, since some engines use the index only for a lone MIN or MAX.
            Function<String, Optional<BigInteger>> end = function -> session.query(
                            Sql.of(
                                    "SELECT " + function + "(",
                                    column,
                                    ") FROM ",
                                    scan.table().quoted()),
                            row -> Optional.ofNullable(row.getString(1)))
                    .getFirst()
                    .filter(Numbers::isPlain)
                    .map(text -> new BigDecimal(text).toBigInteger());
            known = end.apply("MIN")
                    .flatMap(lowest -> end.apply("MAX").map(highest -> new Span(lowest, highest)))
                    .orElse(new Span(BigInteger.ONE, BigInteger.ZERO));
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
