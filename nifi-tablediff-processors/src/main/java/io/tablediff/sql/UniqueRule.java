package io.tablediff.sql;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A unique index or an exclusion constraint, in the database's own SQL. Two rows collide if both meet the predicate and
 * each term's operator holds between them.
 *
 * @param name that of its index
 * @param predicate empty unless the index is partial
 * @param computed whether only the database can tell which rows collide
 */
public record UniqueRule(String name, List<Term> terms, String predicate, boolean computed, boolean deferrable) {

    /**
     * One part, such as {@code lower(login)} with {@code =}, or {@code slot} with {@code &&}.
     *
     * @param indexed the expression as the index has it
     * @param expanded the same, with a generated column replaced by its definition
     */
    public record Term(String indexed, String expanded, String operator) {}

    /** Whether its SQL names the column. A word in a text constant can pass for one, which only costs time. */
    public boolean reads(Column column) {
        Pattern name = Pattern.compile(
                "(?<!\\w)(" + Pattern.quote(column.name()) + "|" + Pattern.quote(column.quoted()) + ")(?![\\w(])");
        return name.matcher(predicate).find()
                || terms.stream().anyMatch(term -> name.matcher(term.expanded()).find());
    }

    /** Joins rules that are listed one term at a time, and drops those that a list of columns describes in full. */
    public static List<UniqueRule> joined(List<UniqueRule> parts) {
        Map<String, UniqueRule> rules = new LinkedHashMap<>();
        parts.forEach(part -> rules.merge(
                part.name,
                part,
                (first, next) -> new UniqueRule(
                        first.name,
                        Stream.concat(first.terms.stream(), next.terms.stream()).toList(),
                        first.predicate,
                        first.computed || next.computed,
                        first.deferrable)));
        return rules.values().stream()
                .filter(rule -> rule.computed || rule.deferrable)
                .toList();
    }
}
