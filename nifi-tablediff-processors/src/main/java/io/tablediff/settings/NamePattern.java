package io.tablediff.settings;

import com.google.common.base.Splitter;
import io.tablediff.model.DiffException;
import io.tablediff.model.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A dotted name or pattern as a user typed it, such as {@code sales."Order Lines"} or {@code log_*}.
 *
 * @param parts without their quotes
 */
public record NamePattern(List<String> parts) {
    public String last() {
        return parts.getLast();
    }

    /** The name without its last part: a table's schema, or a column's table. */
    public Optional<NamePattern> qualifier() {
        return parts.size() == 1 ? Optional.empty() : Optional.of(new NamePattern(parts.subList(0, parts.size() - 1)));
    }

    public boolean isPattern() {
        return parts.stream().anyMatch(part -> part.contains("*"));
    }

    public boolean matches(TableName table) {
        return parts.size() <= 2
                && glob(last()).matcher(table.name()).matches()
                && (parts.size() == 1
                        || glob(parts.getFirst()).matcher(table.schema()).matches());
    }

    /** Ignores letter case; each star is a group. */
    public static Pattern glob(String part) {
        return Pattern.compile(
                Splitter.on('*').splitToStream(part).map(Pattern::quote).collect(Collectors.joining("(.*)")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }

    /** The candidate of exactly this name, else the only one that differs just in letter case. */
    public static <T> Optional<T> find(String name, Collection<T> candidates, Function<T, String> nameOf) {
        List<T> alike = candidates.stream()
                .filter(candidate -> nameOf.apply(candidate).equalsIgnoreCase(name))
                .toList();
        Optional<T> exact = alike.stream()
                .filter(candidate -> nameOf.apply(candidate).equals(name))
                .findFirst();
        if (exact.isEmpty() && alike.size() > 1) {
            throw new DiffException("The name " + name + " is ambiguous: it could be any of "
                    + alike.stream().map(nameOf).toList());
        }
        return exact.or(() -> alike.stream().findFirst());
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
