package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds a value that no row holds or is about to, for a unique column to pass through. */
final class SpareValues {
    private static final int TRIES = 40;
    private static final String LETTERS = "0123456789abcdefghijklmnopqrstuvwxyz";

    private final Sessions sessions;
    private final List<Edit> edits;
    private final Map<List<Object>, Set<String>> taken = new HashMap<>();
    private final SplittableRandom random = new SplittableRandom();

    SpareValues(Sessions sessions, List<Edit> edits) {
        this.sessions = sessions;
        this.edits = edits;
    }

    Optional<String> find(Edit edit, int position) {
        Column column = edit.columns().get(position);
        Set<String> avoided = taken.computeIfAbsent(
                List.of(edit.table(), position),
                absent -> edits.stream()
                        .filter(other -> other.table().equals(edit.table()))
                        .flatMap(other -> Stream.ofNullable(other.after()))
                        .map(row -> fold(String.valueOf(row.get(position))))
                        .collect(Collectors.toCollection(HashSet::new)));
        String held = Strings.nullToEmpty(requireNonNull(edit.before()).get(position));
        return IntStream.rangeClosed(1, TRIES)
                .boxed()
                .flatMap(attempt -> candidate(column.type(), held, attempt).stream())
                .filter(value -> column.type().fits(value) && avoided.add(fold(value)) && isFree(edit, column, value))
                .findFirst();
    }

    /** Close to the value that the row holds, so that it is likely to pass the column's checks. */
    private Optional<String> candidate(ColumnType type, String held, int attempt) {
        long distance = (attempt % 4 == 0 ? -1 : 1) * random.nextLong(1, 2L << (attempt * 3 / 4));
        return Optional.ofNullable(
                switch (type.kind()) {
                    case NUMBER ->
                        Numbers.isPlain(held)
                                ? new BigDecimal(held)
                                        .add(BigDecimal.valueOf(distance))
                                        .toPlainString()
                                : null;
                    case FLOAT, DOUBLE -> Long.toString(distance % 1_000_000);
                    case TEXT -> overwrite(held, (int) Math.min(type.length(), 1 + attempt / 2), LETTERS);
                    case BINARY ->
                        overwrite(held, (int) Math.min(type.length(), 1 + attempt / 4) * 2, LETTERS.substring(0, 16));
                    case UUID -> UUID.randomUUID().toString();
                    case DATE ->
                        Times.parse(held + "T00:00")
                                .map(day -> day.toLocalDate()
                                        .plusDays(distance % 100_000)
                                        .toString())
                                .orElse(null);
                    case TIME -> Times.of(LocalTime.ofSecondOfDay(random.nextInt(86_400)));
                    case TIMESTAMP, INSTANT ->
                        Times.parse(held)
                                .map(time -> Times.of(time.plusSeconds(distance)) + (held.endsWith("Z") ? "Z" : ""))
                                .orElse(null);
                    default -> null;
                });
    }

    private String overwrite(String held, int length, String alphabet) {
        StringBuilder value = new StringBuilder();
        random.ints(length, 0, alphabet.length()).forEach(letter -> value.append(alphabet.charAt(letter)));
        held.codePoints().skip(length).forEach(value::appendCodePoint);
        return value.toString();
    }

    private boolean isFree(Edit edit, Column column, String value) {
        return sessions.on(edit.database())
                        .queryLong(Sql.of(
                                "SELECT COUNT(*) FROM ",
                                edit.written().quoted(),
                                " WHERE ",
                                column.type().search(column.quoted(), value)))
                == 0;
    }

    private static String fold(String value) {
        return Numbers.trimFraction(value).toLowerCase(Locale.ROOT);
    }
}
