package io.tablediff.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value as runs of its own text, with marks for what the eye would miss. */
record ShownValue(List<Piece> pieces) {
    /** For the side that lacks the row. */
    static final ShownValue ABSENT = new ShownValue(List.of());

    private static final int LONGEST = 80;
    private static final int CONTEXT = 20;

    /** All that prints as nothing or as a gap, but for a single space between two other characters. */
    private static final Pattern INVISIBLE = Pattern.compile("(?<![^ ]) | (?![^ ])|[\\p{C}\\p{Z}&&[^ ]]");

    record Piece(String text, boolean mark) {}

    /** A long value is cut so that the character at the focus stays in view. */
    static ShownValue of(@Nullable String value, int focus) {
        if (value == null || value.isEmpty()) {
            return new ShownValue(List.of(new Piece(value == null ? "NULL" : "empty", true)));
        }
        int from = focus < LONGEST - CONTEXT || value.length() <= LONGEST ? 0 : Words.boundary(value, focus - CONTEXT);
        int to = Words.boundary(value, from + LONGEST);
        List<Piece> pieces = new ArrayList<>();
        if (from > 0) {
            pieces.add(cut(value.codePointCount(0, from)));
        }
        String shown = value.substring(from, to);
        int done = 0;
        for (Matcher found = INVISIBLE.matcher(shown); found.find(); done = found.end()) {
            pieces.add(new Piece(shown.substring(done, found.start()), false));
            pieces.add(new Piece(symbol(found.group().codePointAt(0)), true));
        }
        pieces.add(new Piece(shown.substring(done), false));
        if (to < value.length()) {
            pieces.add(cut(value.codePointCount(to, value.length())));
        }
        return new ShownValue(pieces);
    }

    private static Piece cut(int characters) {
        return new Piece("… " + Words.number(characters) + " more", true);
    }

    private static String symbol(int character) {
        return switch (character) {
            case ' ' -> "·";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format(Locale.ROOT, "U+%04X", character);
        };
    }
}
