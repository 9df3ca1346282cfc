package io.tablediff.settings;

import com.google.common.base.CharMatcher;
import io.tablediff.model.DiffException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads lists of names as users type them: with any spacing, quotes, line breaks, semicolons or a trailing comma. */
public final class NameList {
    private static final String QUOTES = "\"`'[\u201c\u2018";
    private static final String CLOSING_QUOTES = "\"`']\u201d\u2019";
    private static final CharMatcher BLANK = CharMatcher.whitespace().or(CharMatcher.anyOf("\ufeff\u200b"));

    private final String text;
    private int position;

    /** {@code name}, {@code name -> renamed} or {@code !name}. */
    public record Entry(NamePattern name, @Nullable NamePattern renamed, boolean negated) {}

    private NameList(String text) {
        this.text = text;
    }

    public static List<Entry> parse(String text) {
        NameList list = new NameList(text);
        List<Entry> entries = new ArrayList<>();
        while (list.skip(BLANK.or(CharMatcher.anyOf(",;")))) {
            boolean negated = list.take("!");
            NamePattern name = list.name();
            entries.add(new Entry(name, list.take("->") ? list.name() : null, negated));
        }
        return entries;
    }

    private NamePattern name() {
        List<String> parts = new ArrayList<>();
        do {
            parts.add(part());
        } while (take("."));
        return new NamePattern(parts);
    }

    private String part() {
        int quote = skip(BLANK) ? QUOTES.indexOf(text.charAt(position)) : -1;
        String part = quote < 0 ? bare() : quoted(CLOSING_QUOTES.charAt(quote));
        if (part.isEmpty()) {
            throw new DiffException("A name is missing at character " + (position + 1) + " of: " + text);
        }
        return part;
    }

    private String bare() {
        int start = position;
        while (position < text.length()
                && ",;.\r\n\t".indexOf(text.charAt(position)) < 0
                && !text.startsWith("->", position)) {
            position++;
        }
        return BLANK.trimFrom(text.substring(start, position));
    }

    private String quoted(char closing) {
        StringBuilder part = new StringBuilder();
        while (true) {
            int end = text.indexOf(closing, position + 1);
            if (end < 0) {
                throw new DiffException("A quote is not closed in: " + text);
            }
            part.append(text, position + 1, end);
            position = end + 1;
            if (position == text.length() || text.charAt(position) != closing) {
                return part.toString();
            }
            part.append(closing);
        }
    }

    private boolean take(String token) {
        if (skip(BLANK) && text.startsWith(token, position)) {
            position += token.length();
            return true;
        }
        return false;
    }

    /** Returns whether any text is left. */
    private boolean skip(CharMatcher skipped) {
        while (position < text.length() && skipped.matches(text.charAt(position))) {
            position++;
        }
        return position < text.length();
    }
}
