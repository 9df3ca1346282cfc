package io.tablediff.report;

import com.google.common.primitives.Doubles;
import io.tablediff.diff.DiffRecord;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffKind;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where in a table the differences lie. Chunks hold about the same number of rows, so they make the best scale. A table
 * with few chunks is drawn by its first key column instead, in bands that widen as the keys come in.
 */
final class DriftChart {
    private static final int MOST_BARS = 64;
    private static final int FEWEST_CHUNKS = 8;
    private static final int LONGEST_LABEL = 32;
    private static final double LARGEST_NUMBER = 1e18;

    private final int chunks;
    private final boolean rowValues;
    private final NavigableMap<Long, Band> byChunk = new TreeMap<>();
    private NavigableMap<Long, Band> byNumber = new TreeMap<>();
    private NavigableMap<String, Band> byText = new TreeMap<>();
    private double numberWidth = 1;
    private int textLength = LONGEST_LABEL;
    private boolean numeric = true;
    private String keyColumn = "";

    record Picture(String caption, String from, String to, String peak, List<Bar> bars) {}

    record Bar(boolean any, String title, long percent, Counts counts) {}

    private record Key(double number, String text) {
        boolean isBefore(Key other) {
            return number != other.number ? number < other.number : text.compareTo(other.text) < 0;
        }
    }

    private record Band(Counts counts, Key lowest, Key highest) {
        Band plus(Band other) {
            return new Band(
                    counts.plus(other.counts),
                    lowest.isBefore(other.lowest) ? lowest : other.lowest,
                    highest.isBefore(other.highest) ? other.highest : highest);
        }

        static Band of(DiffKind kind, double number, String text) {
            Key key = new Key(number, text);
            return new Band(Counts.NONE.plusOne(kind), key, key);
        }
    }

    DriftChart(int chunks, boolean rowValues) {
        this.chunks = chunks;
        this.rowValues = rowValues;
    }

    void add(int chunk, DiffRecord difference) {
        if (chunks >= FEWEST_CHUNKS) {
            Band band = Band.of(difference.kind(), chunk, "chunk " + (chunk + 1));
            byChunk.merge((long) chunk / chunksPerBar(), band, Band::plus);
            return;
        }
        Map.Entry<String, @Nullable String> key =
                difference.key().entrySet().iterator().next();
        keyColumn = key.getKey();
        String text = Words.start(Objects.requireNonNullElse(key.getValue(), "NULL"), LONGEST_LABEL);
        byText.merge(Words.start(text, textLength), Band.of(difference.kind(), 0, text), Band::plus);
        while (byText.size() > MOST_BARS) {
            textLength--;
            byText = regroup(byText, start -> Words.start(start, textLength));
        }
        Double number = numeric ? Doubles.tryParse(text) : null;
        if (number == null || number.isNaN() || Math.abs(number) > LARGEST_NUMBER) {
            numeric = false;
            return;
        }
        byNumber.merge((long) Math.floor(number / numberWidth), Band.of(difference.kind(), number, text), Band::plus);
        while (byNumber.lastKey() - byNumber.firstKey() >= MOST_BARS) {
            numberWidth *= 2;
            byNumber = regroup(byNumber, band -> Math.floorDiv(band, 2));
        }
    }

    Picture draw() {
        if (chunks >= FEWEST_CHUNKS) {
            return picture(
                    "By chunk, in the order of the index or of the Partition Conditions",
                    "chunk 1",
                    "chunk " + chunks,
                    withGaps(byChunk, 0, (chunks - 1) / chunksPerBar()),
                    true);
        }
        List<Band> bands =
                numeric ? withGaps(byNumber, byNumber.firstKey(), byNumber.lastKey()) : List.copyOf(byText.values());
        return picture(
                "By " + keyColumn + (numeric ? "" : ", grouped by its first characters")
                        + ", from the first to the last differing row",
                rowValues ? bands.getFirst().lowest().text() : "lowest",
                rowValues ? bands.getLast().highest().text() : "highest",
                bands,
                rowValues);
    }

    private int chunksPerBar() {
        return Math.ceilDiv(chunks, MOST_BARS);
    }

    private static Picture picture(String caption, String from, String to, List<Band> bands, boolean labelled) {
        long peak = bands.stream().mapToLong(band -> band.counts().total()).reduce(1, Math::max);
        List<Bar> bars = bands.stream()
                .map(band -> new Bar(
                        band.counts().total() > 0,
                        title(band, labelled),
                        Math.ceilDiv(100 * band.counts().total(), peak),
                        band.counts()))
                .toList();
        return new Picture(caption, from, to, Words.count(peak, "row"), bars);
    }

    private static String title(Band band, boolean labelled) {
        String rows = Words.count(band.counts().total(), "row");
        List<String> ends = Stream.of(band.lowest().text(), band.highest().text())
                .distinct()
                .toList();
        return labelled ? String.join(" to ", ends) + ": " + rows : rows;
    }

    private static List<Band> withGaps(Map<Long, Band> bands, long first, long last) {
        Band empty = new Band(Counts.NONE, new Key(0, ""), new Key(0, ""));
        return LongStream.rangeClosed(first, last)
                .mapToObj(index -> bands.getOrDefault(index, empty))
                .toList();
    }

    private static <K extends Comparable<K>> NavigableMap<K, Band> regroup(Map<K, Band> bands, UnaryOperator<K> wider) {
        NavigableMap<K, Band> merged = new TreeMap<>();
        bands.forEach((place, band) -> merged.merge(wider.apply(place), band, Band::plus));
        return merged;
    }
}
