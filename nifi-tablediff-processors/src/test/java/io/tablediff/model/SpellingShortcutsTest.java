package io.tablediff.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The quick ways to spell and check values agree with the slow ones, also on text that is nearly right. */
class SpellingShortcutsTest {
    private static final int CASES = 50_000;

    private final Random random = new Random(7);

    @Test
    void plainNumbersAreThoseOfThePattern() {
        Pattern plain = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?");
        for (int i = 0; i < CASES; i++) {
            String text = damage(BigDecimal.valueOf(random.nextInt(2_000) - 1_000, random.nextInt(4))
                    .toPlainString());
            assertThat(Numbers.isPlain(text))
                    .as(text)
                    .isEqualTo(plain.matcher(text).matches());
        }
    }

    @Test
    void wholeNumbersAreExactOrRefused() {
        assertThat(Stream.of("-9223372036854775808", "7.00", "1E3").map(Numbers::toLong))
                .containsExactly(Long.MIN_VALUE, 7L, 1_000L);
        for (String text : List.of("9223372036854775808", "7.5")) {
            assertThatThrownBy(() -> Numbers.toLong(text)).isInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void wellSpelledTimesAreThoseOfThePatternAndRealOnesThoseThatParse() {
        String day = "[-+]?\\d{4,}-\\d\\d-\\d\\d";
        Pattern date = Pattern.compile(day);
        Pattern timestamp = Pattern.compile(day + "T\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z?");
        for (int i = 0; i < CASES; i++) {
            LocalDateTime time = time(i % 2 == 0 ? 3_000 : 30_000);
            String text = damage(List.of(time.toLocalDate().toString(), Times.of(time), Times.of(time) + "Z")
                    .get(i % 3));
            assertThat(Times.isDate(text)).as(text).isEqualTo(date.matcher(text).matches());
            assertThat(Times.isTimestamp(text))
                    .as(text)
                    .isEqualTo(timestamp.matcher(text).matches());
            if (Times.isDate(text) || Times.isTimestamp(text)) {
                assertThat(Times.isRealOrInfinite(text))
                        .as(text)
                        .isEqualTo(Times.parse(text.contains("T") ? text : text + "T00:00")
                                .isPresent());
            }
        }
        assertThat(List.of("infinity", "-infinity")).allMatch(Times::isDate).allMatch(Times::isTimestamp);
        assertThat(List.of("2024-02-29", "2000-02-29", "-infinity")).allMatch(Times::isRealOrInfinite);
        assertThat(List.of("1900-02-29", "0000-00-00", "2030-01-31T24:00:00")).noneMatch(Times::isRealOrInfinite);
    }

    @Test
    void timesAreSpelledAsTheIsoFormatterDoes() {
        for (int i = 0; i < CASES; i++) {
            LocalDateTime time = time(30_000);
            assertThat(Times.of(time)).isEqualTo(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
        }
    }

    private LocalDateTime time(int years) {
        int unit = (int) Math.pow(10, random.nextInt(10));
        return LocalDate.ofYearDay(random.nextInt(-years / 10, years), random.nextInt(1, 366))
                .atTime(
                        random.nextInt(24),
                        random.nextInt(6) * 10,
                        random.nextInt(3) * 10,
                        random.nextInt(1_000_000_000) / unit * unit);
    }

    private String damage(String text) {
        StringBuilder damaged = new StringBuilder(text);
        for (int edits = random.nextInt(3); edits > 0 && !damaged.isEmpty(); edits--) {
            int position = random.nextInt(damaged.length());
            int letter = random.nextInt(18);
            damaged.replace(
                    position,
                    position + random.nextInt(2),
                    "0123456789-+.:TZ ٣".substring(letter, letter + random.nextInt(2)));
        }
        return damaged.toString();
    }
}
