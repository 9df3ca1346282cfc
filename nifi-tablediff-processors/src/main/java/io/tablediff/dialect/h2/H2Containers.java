package io.tablediff.dialect.h2;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import io.tablediff.dialect.generic.GenericTypes;
import io.tablediff.model.Numbers;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Arrays and rows, spelled as PostgreSQL does: <code>{1,NULL,"a b"}</code> and {@code (1,,"a b")}. */
final class H2Containers {
    private static final CharMatcher QUOTED_IN_ARRAY = CharMatcher.anyOf("{},\"\\ \t\n\r\f\013");
    private static final CharMatcher QUOTED_IN_ROW = CharMatcher.anyOf("(),\"\\ \t\n\r\f\013");
    private static final Sql NULL = Sql.value(null, Types.NULL);

    private H2Containers() {}

    static ColumnType array(ColumnType element, long mostElements) {
        boolean nested = element.declared().endsWith(" ARRAY");
        Function<String, List<@Nullable String>> parse = text -> {
            List<@Nullable String> values = new ArrayList<>();
            for (String item : text.equals("{}") ? List.<String>of() : split(text, '{', '}')) {
                values.add(item.equals("NULL") ? null : fromItem(element, nested ? item : unquote(item)));
            }
            return values;
        };
        return ColumnType.of(element.declared() + " ARRAY", ValueKind.OTHER)
                .reader((row, column) -> {
                    Array array = row.getArray(column);
                    if (array == null) {
                        return null;
                    }
                    List<String> items = new ArrayList<>();
                    try (ResultSet elements = array.getResultSet()) {
                        while (elements.next()) {
                            String value = element.reader().read(elements, 2);
                            items.add(value == null ? "NULL" : nested ? value : quoteInArray(toItem(element, value)));
                        }
                    }
                    return "{" + String.join(",", items) + "}";
                })
                .bind(text -> text == null
                        ? NULL
                        : Sql.of(
                                "ARRAY[",
                                Sql.join(
                                        ", ",
                                        parse.apply(text).stream()
                                                .map(value -> typed(element, value))
                                                .toList()),
                                "]"))
                .accepts(GenericTypes.parsedBy(parse)
                        .and(text -> parse.apply(text).size() <= mostElements
                                && parse.apply(text).stream().allMatch(element::fits)))
                .unsearchable()
                .exactMatch((column, text) -> {
                    List<@Nullable String> values = parse.apply(text);
                    List<Sql> conditions =
                            new ArrayList<>(List.of(Sql.of("CARDINALITY(", column, ") = " + values.size())));
                    for (int i = 0; i < values.size(); i++) {
                        // A subscript past the end is an error, and conditions may be tried in any order.
                        String item = "(CASE WHEN CARDINALITY(" + column + ") > " + i + " THEN " + column + "["
                                + (i + 1) + "] END)";
                        conditions.add(element.matches(item, values.get(i)));
                    }
                    return Sql.and(conditions);
                })
                .build();
    }

    /** @param fields by their quoted names */
    static ColumnType row(List<Map.Entry<String, ColumnType>> fields) {
        Function<String, List<@Nullable String>> parse = text -> {
            List<String> items = split(text, '(', ')');
            Preconditions.checkArgument(items.size() == fields.size(), "Not a row of %s fields", fields.size());
            List<@Nullable String> values = new ArrayList<>();
            for (String item : items) {
                values.add(
                        item.isEmpty()
                                ? null
                                : fromItem(fields.get(values.size()).getValue(), unquote(item)));
            }
            return values;
        };
        String declared = fields.stream()
                .map(field -> field.getKey() + " " + field.getValue().declared())
                .collect(Collectors.joining(", ", "ROW(", ")"));
        return ColumnType.of(declared, ValueKind.OTHER)
                .reader((row, column) -> {
                    try (ResultSet inner = row.getObject(column, ResultSet.class)) {
                        if (inner == null || !inner.next()) {
                            return null;
                        }
                        List<String> items = new ArrayList<>();
                        for (Map.Entry<String, ColumnType> field : fields) {
                            String value = field.getValue().reader().read(inner, items.size() + 1);
                            items.add(value == null ? "" : quoteInRow(toItem(field.getValue(), value)));
                        }
                        return "(" + String.join(",", items) + ")";
                    }
                })
                .bind(text -> text == null
                        ? NULL
                        : Sql.of(
                                "ROW(",
                                Sql.join(
                                        ", ",
                                        each(
                                                fields,
                                                parse.apply(text),
                                                (field, value) -> typed(field.getValue(), value))),
                                ")"))
                .accepts(GenericTypes.parsedBy(parse)
                        .and(text -> !each(
                                        fields,
                                        parse.apply(text),
                                        (field, value) -> field.getValue().fits(value))
                                .contains(false)))
                .unsearchable()
                .exactMatch((column, text) -> Sql.of(
                        column,
                        " IS DISTINCT FROM NULL AND ",
                        Sql.and(each(
                                fields,
                                parse.apply(text),
                                (field, value) ->
                                        field.getValue().matches("(" + column + ")." + field.getKey(), value)))))
                .build();
    }

    /** H2 infers no type for a parameter here, and after converting one field of a row it mistakes the later ones. */
    private static Sql typed(ColumnType type, @Nullable String value) {
        return Sql.of("CAST(", type.bind().apply(value), " AS " + type.declared() + ")");
    }

    private static <F, R> List<R> each(
            List<F> fields, List<@Nullable String> values, BiFunction<F, @Nullable String, R> function) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> function.apply(fields.get(i), values.get(i)))
                .toList();
    }

    private static String toItem(ColumnType type, String value) {
        return switch (type.kind()) {
            case BOOLEAN -> value.substring(0, 1);
            case NUMBER -> Numbers.trimFraction(value);
            case BINARY -> "\\x" + value;
            case TIMESTAMP, INSTANT -> value.replace('T', ' ').replace("Z", "+00");
            default -> value;
        };
    }

    private static String fromItem(ColumnType type, String item) {
        return switch (type.kind()) {
            case BOOLEAN -> Map.of("t", "true", "f", "false").getOrDefault(item, item);
            case BINARY -> item.replace("\\x", "");
            case TIMESTAMP, INSTANT -> item.replace(' ', 'T').replaceFirst("\\+00$", "Z");
            default -> item;
        };
    }

    private static String quoteInArray(String item) {
        return item.isEmpty() || Ascii.equalsIgnoreCase(item, "NULL") || QUOTED_IN_ARRAY.matchesAnyOf(item)
                ? '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : item;
    }

    private static String quoteInRow(String item) {
        return item.isEmpty() || QUOTED_IN_ROW.matchesAnyOf(item)
                ? '"' + item.replace("\\", "\\\\").replace("\"", "\"\"") + '"'
                : item;
    }

    private static String unquote(String item) {
        return item.startsWith("\"") ? item.substring(1, item.length() - 1).replaceAll("(?s)[\\\\\"](.)", "$1") : item;
    }

    /** The items between the outer brackets, still quoted. */
    private static List<String> split(String text, char open, char close) {
        Preconditions.checkArgument(
                text.length() > 1 && text.charAt(0) == open && text.charAt(text.length() - 1) == close,
                "Not an array or row");
        List<String> items = new ArrayList<>();
        boolean quoted = false;
        int depth = 0;
        int start = 1;
        for (int i = 1; i < text.length() - 1; i += text.charAt(i) == '\\' ? 2 : 1) {
            char unit = text.charAt(i);
            quoted ^= unit == '"';
            depth += quoted ? 0 : unit == open ? 1 : unit == close ? -1 : 0;
            if (unit == ',' && !quoted && depth == 0) {
                items.add(text.substring(start, i));
                start = i + 1;
            }
        }
        items.add(text.substring(start, text.length() - 1));
        return items;
    }
}
