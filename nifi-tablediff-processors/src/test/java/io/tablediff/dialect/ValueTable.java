package io.tablediff.dialect;

import com.google.common.io.Resources;
import io.tablediff.model.Row;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One engine's file of edge values. A line at the margin is a type, or after {@code >} a set-up statement; either may
 * start with {@code [engine]}. An indented line is a value: {@code spelling}, {@code SQL => spelling}, or {@code !}
 * and a value that must not fit. {@code <20>} is the character U+0020 and {@code <>} is nothing. The values of a type
 * all differ, so each is a near neighbour of the others.
 */
record ValueTable(List<String> setUp, List<Type> types) {
    private static final Pattern CODE = Pattern.compile("<([0-9A-F]*)>");

    record Type(String declared, List<String> literals, List<String> values, List<String> misfits) {}

    static ValueTable of(AnyEngine engine) throws IOException {
        String file = (engine.isMySqlFamily() ? "mysql" : engine.id()) + ".values";
        ValueTable table = new ValueTable(new ArrayList<>(), new ArrayList<>());
        Type type = null;
        for (String line : Resources.readLines(ValueTable.class.getResource(file), StandardCharsets.UTF_8)) {
            String text = line.strip().replace("[" + engine.id() + "] ", "");
            boolean applies = !text.matches("\\[[a-z]+] .*");
            if (line.startsWith(" ")) {
                add(type, applies ? text : "");
            } else if (text.startsWith(">")) {
                table.setUp.add(text.substring(1));
            } else if (!text.isEmpty()) {
                type = new Type(text, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
                table.types.addAll(applies ? List.of(type) : List.of());
            }
        }
        return table;
    }

    String create(String name) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> ", c" + i + " " + types.get(i).declared())
                .collect(Collectors.joining("", "CREATE TABLE " + name + " (id INT PRIMARY KEY", ")"));
    }

    /** One more than the longest list, so that every column also holds NULL. */
    int rows() {
        return types.stream().mapToInt(type -> type.values().size()).max().orElseThrow() + 1;
    }

    String insert(String name, int row) {
        return types.stream()
                .map(type -> row < type.literals().size() ? type.literals().get(row) : "NULL")
                .collect(Collectors.joining(", ", "INSERT INTO " + name + " VALUES (" + row + ", ", ")"));
    }

    Row row(int row) {
        return Row.of(Stream.concat(
                        Stream.of(Integer.toString(row)),
                        types.stream()
                                .map(type -> row < type.values().size()
                                        ? type.values().get(row)
                                        : null))
                .toArray(String[]::new));
    }

    private static void add(Type type, String line) {
        int arrow = line.indexOf(" => ");
        if (line.startsWith("! ")) {
            type.misfits().add(decode(line.substring(2)));
        } else if (arrow >= 0) {
            type.literals().add(decode(line.substring(0, arrow)));
            type.values().add(decode(line.substring(arrow + 4)));
        } else if (!line.isEmpty()) {
            type.literals().add("'" + decode(line).replace("'", "''") + "'");
            type.values().add(decode(line));
        }
    }

    private static String decode(String text) {
        return CODE.matcher(text)
                .replaceAll(
                        code -> code.group(1).isEmpty() ? "" : Character.toString(Integer.parseInt(code.group(1), 16)));
    }
}
