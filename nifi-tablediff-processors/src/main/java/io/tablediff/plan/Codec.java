package io.tablediff.plan;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.tablediff.io.Json;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Carries one column's values to the form that it shares with its peer, and back. Equal values have one shared form.
 * A value that has no such form passes unchanged, and then equals nothing but itself.
 */
record Codec(
        UnaryOperator<String> toShared, UnaryOperator<String> fromShared, Function<String, List<String>> variants) {
    private static final UnaryOperator<String> SAME = UnaryOperator.identity();
    private static final Pattern UUID_DIGITS = Pattern.compile(
            "(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");
    private static final Pattern WRITTEN_TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d[ T])?\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z?");
    private static final String MIDNIGHT = "T00:00:00";

    Codec(UnaryOperator<String> toShared, UnaryOperator<String> fromShared) {
        this(toShared, fromShared, List::of);
    }

    /** The kind as which two columns are compared, if they can be. */
    static Optional<ValueKind> sharedKind(ValueKind one, ValueKind other) {
        Set<ValueKind> kinds = EnumSet.of(one, other);
        if (one == other) {
            return Optional.of(one);
        }
        if (kinds.remove(ValueKind.TEXT)) {
            ValueKind typed = kinds.iterator().next();
            return Optional.of(
                    typed == ValueKind.SET || typed == ValueKind.OTHER || typed == ValueKind.BITS
                            ? ValueKind.TEXT
                            : typed);
        }
        if (one.isNumeric() && other.isNumeric()) {
            return Optional.of(ValueKind.NUMBER);
        }
        if (EnumSet.of(ValueKind.DATE, ValueKind.TIMESTAMP, ValueKind.INSTANT).containsAll(kinds)) {
            return Optional.of(ValueKind.TIMESTAMP);
        }
        return kinds.equals(EnumSet.of(ValueKind.UUID, ValueKind.BINARY))
                ? Optional.of(ValueKind.UUID)
                : Optional.empty();
    }

    static Codec of(ColumnType type, ValueKind shared, ZoneId zone) {
        ValueKind own = type.kind();
        return switch (shared) {
            case NUMBER, BITS -> number(type);
            case FLOAT, DOUBLE -> new Codec(own == ValueKind.TEXT ? ifPlain(Numbers::trimFraction) : SAME, SAME);
            case BOOLEAN -> new Codec(value -> value.equals("1") ? "true" : value.equals("0") ? "false" : value, SAME);
            case UUID ->
                new Codec(
                        own == ValueKind.UUID ? SAME : Codec::uuid,
                        own == ValueKind.BINARY ? value -> value.replace("-", "") : SAME,
                        own == ValueKind.TEXT ? Codec::uuidTexts : List::of);
            case BINARY -> own == ValueKind.TEXT ? utf8() : new Codec(SAME, SAME);
            case JSON -> new Codec(Json::canonical, SAME);
            case SET ->
                new Codec(
                        value -> Splitter.on(',').splitToStream(value).sorted().collect(Collectors.joining(",")), SAME);
            case TIME, TIMESTAMP, INSTANT -> own == shared ? new Codec(SAME, SAME) : time(own, zone);
            case TEXT, DATE, OTHER -> new Codec(SAME, SAME);
        };
    }

    private static Codec number(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN ->
                new Codec(
                        value -> value.equals("true") ? "1" : value.equals("false") ? "0" : value,
                        value -> value.equals("1") ? "true" : value.equals("0") ? "false" : value);
            case BITS ->
                new Codec(
                        value -> new BigInteger(value, 2).toString(),
                        value -> value.matches("\\d+")
                                ? Strings.padStart(new BigInteger(value).toString(2), (int) type.length(), '0')
                                : value);
            case FLOAT ->
                new Codec(
                        ifPlain(value -> Numbers.exact(Float.parseFloat(value))),
                        ifPlain(value -> Numbers.ofFloat(Float.parseFloat(value))));
            case DOUBLE ->
                new Codec(
                        ifPlain(value -> Numbers.exact(Double.parseDouble(value))),
                        ifPlain(value -> Numbers.ofDouble(Double.parseDouble(value))));
            case TEXT -> new Codec(ifPlain(Numbers::trimFraction), SAME);
            default -> new Codec(Numbers::trimFraction, SAME);
        };
    }

    /** An instant becomes a local time and not the reverse, since a local time can be skipped or occur twice. */
    private static Codec time(ValueKind own, ZoneId zone) {
        return switch (own) {
            case INSTANT ->
                new Codec(
                        value -> Times.toLocal(value, zone),
                        value -> Times.toInstant(value, zone),
                        value -> List.of(value, Times.laterOccurrence(value, zone)));
            case DATE ->
                new Codec(
                        value -> value.endsWith("infinity") ? value : value + MIDNIGHT,
                        value -> value.replace(MIDNIGHT, ""));
            default ->
                new Codec(
                        value -> WRITTEN_TIME.matcher(value).matches()
                                ? Times.fromSql(Times.withoutZone(value)) + (value.endsWith("Z") ? "Z" : "")
                                : value,
                        value -> value.replace('T', ' '));
        };
    }

    private static Codec utf8() {
        return new Codec(
                text -> HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)),
                hex -> new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8));
    }

    private static String uuid(String value) {
        Matcher digits = UUID_DIGITS.matcher(value);
        return digits.matches() ? Ascii.toLowerCase(digits.replaceFirst("$1-$2-$3-$4-$5")) : value;
    }

    private static List<String> uuidTexts(String uuid) {
        return Stream.of(uuid, uuid.replace("-", ""))
                .flatMap(text -> Stream.of(text, Ascii.toUpperCase(text)))
                .toList();
    }

    private static UnaryOperator<String> ifPlain(UnaryOperator<String> respell) {
        return value -> Numbers.isPlain(value) ? respell.apply(value) : value;
    }
}
