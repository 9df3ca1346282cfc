package io.tablediff.settings;

import com.google.common.base.CharMatcher;
import io.tablediff.model.DiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads SQL conditions as users type them. A line that starts with {@code orders:} begins a section for that table alone. */
public final class SqlConditions {
    private static final Pattern HEADING =
            Pattern.compile("(?m)^\\h*((?:[\\p{L}\\p{N}_$*.]|\"[^\"\\n]+\"|`[^`\\n]+`)++)\\h*:(?!:)");
    private static final Pattern LEADING_WHERE = Pattern.compile("(?i)^where\\b");
    private static final Pattern QUOTED_OR_COMMENT =
            Pattern.compile("'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/", Pattern.DOTALL);

    /** The text for the tables that match, or for all if none is named. */
    public record Section(@Nullable NamePattern table, String text) {}

    private SqlConditions() {}

    public static List<Section> sections(String text) {
        List<Section> sections = new ArrayList<>();
        Matcher heading = HEADING.matcher(text);
        NamePattern table = null;
        int start = 0;
        while (heading.find()) {
            sections.add(new Section(table, text.substring(start, heading.start())));
            table = NameList.parse(heading.group(1)).getFirst().name();
            start = heading.end();
        }
        sections.add(new Section(table, text.substring(start)));
        return sections.stream().filter(section -> !section.text().isBlank()).toList();
    }

    /** The condition in brackets, safe to join with others: it cannot close them early or comment out what follows. */
    public static String enclose(String typed) {
        String condition = LEADING_WHERE
                .matcher(CharMatcher.whitespace().or(CharMatcher.is(';')).trimFrom(typed))
                .replaceFirst("")
                .strip();
        int depth = 0;
        for (char character :
                QUOTED_OR_COMMENT.matcher(condition).replaceAll(" ").toCharArray()) {
            depth += character == '(' ? 1 : character == ')' ? -1 : 0;
            if (depth < 0 || character == ';') {
                throw new DiffException("Not a single SQL condition: " + condition);
            }
        }
        return "(" + condition + "\n)";
    }
}
