package io.tablediff.plan;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Limits;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.settings.NameList;
import io.tablediff.settings.NamePattern;
import io.tablediff.sql.Catalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the Tables property into pairs of tables. A table that one side lacks is kept, to fail when it is described. */
final class TableSelector {
    private static final int MOST_NAMED = 20;

    private final Both<List<Catalog.Listed>> listed;
    private final Both<String> defaultSchemas;

    /** Each side's names by their lower case, so that pairing 10,000 tables does not search the list for each. */
    private final Both<Map<String, List<TableName>>> byName;

    TableSelector(Both<List<Catalog.Listed>> listed, Both<String> defaultSchemas) {
        this.listed = listed;
        this.defaultSchemas = defaultSchemas;
        this.byName = listed.map(tables ->
                tables.stream().map(Catalog.Listed::name).collect(Collectors.groupingBy(TableSelector::fold)));
    }

    Selection select(List<NameList.Entry> entries) {
        List<NamePattern> negated = entries.stream()
                .filter(NameList.Entry::negated)
                .map(NameList.Entry::name)
                .toList();
        Map<TableName, TablePair> bySource = new LinkedHashMap<>();
        Map<TableName, TablePair> byTarget = new HashMap<>();
        Set<String> excluded = new TreeSet<>();
        // A table named outright keeps its own target, wherever a pattern also matches it.
        for (NameList.Entry entry : entries.stream()
                .filter(entry -> !entry.negated())
                .sorted(Comparator.comparing(entry -> entry.name().isPattern()))
                .toList()) {
            boolean pattern = entry.name().isPattern();
            for (TablePair pair : expand(entry)) {
                TablePair earlier = bySource.get(pair.names().source());
                TablePair rival = byTarget.get(pair.names().target());
                if (earlier != null && !earlier.names().equals(pair.names()) && !pattern) {
                    throw new DiffException("Tables gives " + pair.label() + " two targets; use a flow for each");
                }
                // A pattern may have found only a target table, which already has its source under another name.
                if (earlier != null
                        || (pattern
                                && rival != null
                                && !exists(Side.SOURCE, pair.names().source()))) {
                    continue;
                }
                if (negated.stream()
                        .anyMatch(name -> pattern
                                ? pair.answersTo(name)
                                : name.matches(pair.names().source()))) {
                    excluded.add(pair.label());
                } else if (rival != null) {
                    throw new DiffException("Tables gives " + rival.label() + " and " + pair.label()
                            + " the same target; rename or exclude one");
                } else {
                    bySource.put(pair.names().source(), pair);
                    byTarget.put(pair.names().target(), pair);
                }
            }
        }
        TableFamilies families = new TableFamilies(listed, child -> {
            boolean unwanted = negated.stream().anyMatch(child::answersTo);
            if (unwanted) {
                excluded.add(child.label());
            }
            return unwanted;
        });
        List<TablePair> pairs = families.complete(List.copyOf(bySource.values()));
        if (pairs.isEmpty() || pairs.size() > Limits.TABLES_PER_RUN) {
            throw new DiffException(
                    "Tables selects " + pairs.size() + " tables; a run takes from 1 to " + Limits.TABLES_PER_RUN);
        }
        List<String> leftOut = new ArrayList<>();
        enumerate("Tables that the Tables property excludes", excluded).ifPresent(leftOut::add);
        enumerate("The own columns of child tables whose rows are compared through their parent", families.covered())
                .ifPresent(leftOut::add);
        Stream.of(Side.values())
                .forEach(side -> unreadSchemas(side, entries, pairs).ifPresent(leftOut::add));
        return new Selection(pairs, leftOut);
    }

    /** A pattern without a schema, such as {@code *}, looks like all tables but means those of the default schema. */
    private Optional<String> unreadSchemas(Side side, List<NameList.Entry> entries, List<TablePair> pairs) {
        List<NamePattern> unqualified = entries.stream()
                .filter(entry -> !entry.negated())
                .map(entry -> side == Side.TARGET && entry.renamed() != null ? entry.renamed() : entry.name())
                .filter(name -> name.isPattern() && name.qualifier().isEmpty())
                .toList();
        Set<TableName> selected =
                pairs.stream().map(pair -> pair.names().on(side)).collect(Collectors.toSet());
        Set<String> schemas = listed.on(side).stream()
                .filter(Catalog.Listed::base)
                .map(Catalog.Listed::name)
                .filter(table -> !selected.contains(table) && !table.schema().equalsIgnoreCase(defaultSchemas.on(side)))
                .filter(table -> unqualified.stream().anyMatch(name -> name.matches(table)))
                .map(TableName::schema)
                .collect(Collectors.toCollection(TreeSet::new));
        return enumerate(
                "Other schemas of the " + side + ", as a pattern without a schema reads only "
                        + defaultSchemas.on(side),
                schemas);
    }

    private static Optional<String> enumerate(String what, Set<String> names) {
        String more = names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "";
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(what + ": " + String.join(", ", Iterables.limit(names, MOST_NAMED)) + more);
    }

    private boolean exists(Side side, TableName table) {
        return alike(side, table).contains(table);
    }

    /** The tables whose name differs at most in letter case. */
    private List<TableName> alike(Side side, TableName wanted) {
        return byName.on(side).getOrDefault(fold(wanted), List.of());
    }

    private static String fold(TableName table) {
        return (table.schema() + "\0" + table.name()).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    private List<TablePair> expand(NameList.Entry entry) {
        Both<NamePattern> typed = new Both<>(entry.name(), Objects.requireNonNullElse(entry.renamed(), entry.name()));
        if (typed.any(name -> name.parts().size() > 2)) {
            throw new DiffException("A table's name is table or schema.table, not " + entry.name());
        }
        Both<TableName> wanted = Both.of(side -> new TableName(
                typed.on(side).qualifier().map(NamePattern::last).orElse(defaultSchemas.on(side)),
                typed.on(side).last()));
        if (!wanted.map(name -> CharMatcher.is('*').countIn(name.toString())).same()) {
            throw new DiffException(
                    "Both sides of " + typed.source() + " -> " + typed.target() + " need the same number of stars");
        }
        boolean qualified = entry.name().qualifier().isPresent();
        if (!entry.name().isPattern()) {
            return List.of(pair(Both.of(side -> resolve(side, wanted.on(side))), qualified));
        }
        Set<TablePair> pairs = new LinkedHashSet<>();
        for (Side side : Side.values()) {
            Pattern glob = NamePattern.glob(
                    wanted.on(side).schema() + "\0" + wanted.on(side).name());
            for (Catalog.Listed table : listed.on(side)) {
                counterpart(table, glob, wanted.on(side.other()))
                        .map(other -> Both.of(on -> on == side ? table.name() : resolve(on, other)))
                        .ifPresent(names -> pairs.add(pair(names, qualified)));
            }
        }
        if (pairs.isEmpty()) {
            throw new DiffException("The pattern " + entry.name() + " matches no table in the source or the target");
        }
        return pairs.stream().sorted(Comparator.comparing(TablePair::label)).toList();
    }

    /** The other side's name for a table that matches the pattern: each star stands for the same text on both sides. */
    private static Optional<TableName> counterpart(Catalog.Listed table, Pattern glob, TableName otherPattern) {
        Matcher stars = glob.matcher(table.name().schema() + "\0" + table.name().name());
        if (!table.base() || !stars.matches()) {
            return Optional.empty();
        }
        AtomicInteger group = new AtomicInteger();
        UnaryOperator<String> fill = part -> Pattern.compile("\\*")
                .matcher(part)
                .replaceAll(star -> Matcher.quoteReplacement(stars.group(group.incrementAndGet())));
        return Optional.of(new TableName(fill.apply(otherPattern.schema()), fill.apply(otherPattern.name())));
    }

    private TableName resolve(Side side, TableName wanted) {
        return NamePattern.find(wanted.toString(), alike(side, wanted), TableName::toString)
                .orElse(wanted);
    }

    private static TablePair pair(Both<TableName> names, boolean qualified) {
        return new TablePair(
                qualified ? names.source().toString() : names.source().name(), names);
    }
}
