package io.tablediff.plan;

import com.google.common.base.CharMatcher;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Limits;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.settings.NameList;
import io.tablediff.settings.NamePattern;
import io.tablediff.sql.Catalog;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the Tables property into pairs of tables. A table that one side lacks is kept, to fail when it is described. */
public final class TableSelector {
    private final Both<List<Catalog.Listed>> listed;
    private final Both<String> defaultSchemas;

    public TableSelector(Both<List<Catalog.Listed>> listed, Both<String> defaultSchemas) {
        this.listed = listed;
        this.defaultSchemas = defaultSchemas;
    }

    public List<TablePair> select(String tables) {
        List<NameList.Entry> entries = NameList.parse(tables);
        Map<TableName, TablePair> bySource = new LinkedHashMap<>();
        // A table named outright keeps its own target, wherever a pattern also matches it.
        for (NameList.Entry entry : entries.stream()
                .filter(entry -> !entry.negated())
                .sorted(Comparator.comparing(entry -> entry.name().isPattern()))
                .toList()) {
            for (TablePair pair : expand(entry)) {
                TablePair earlier = bySource.get(pair.names().source());
                if (earlier != null
                        && !earlier.names().equals(pair.names())
                        && !entry.name().isPattern()) {
                    throw new DiffException("Tables gives " + pair.label() + " two targets; use a flow for each");
                }
                boolean excluded = entries.stream()
                        .anyMatch(other -> other.negated()
                                && (entry.name().isPattern()
                                        ? pair.answersTo(other.name())
                                        : other.name().matches(pair.names().source())));
                if (!excluded && !(entry.name().isPattern() && isRenamedTarget(pair, bySource.values()))) {
                    bySource.putIfAbsent(pair.names().source(), pair);
                }
            }
        }
        List<TablePair> pairs = List.copyOf(bySource.values());
        if (pairs.isEmpty() || pairs.size() > Limits.TABLES_PER_RUN) {
            throw new DiffException(
                    "Tables selects " + pairs.size() + " tables; a run takes from 1 to " + Limits.TABLES_PER_RUN);
        }
        Map<TableName, TablePair> byTarget = new HashMap<>();
        pairs.forEach(pair -> byTarget.merge(pair.names().target(), pair, (one, other) -> {
            throw new DiffException("Tables gives " + one.label() + " and " + other.label()
                    + " the same target; rename or exclude one");
        }));
        return pairs;
    }

    /** Whether a pattern only found a target table that already has its source under another name. */
    private boolean isRenamedTarget(TablePair pair, Collection<TablePair> taken) {
        return taken.stream()
                        .anyMatch(other ->
                                other.names().target().equals(pair.names().target()))
                && listed.source().stream()
                        .noneMatch(table -> table.name().equals(pair.names().source()));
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
            for (Catalog.Listed table : listed.on(side)) {
                counterpart(table, wanted.on(side), wanted.on(side.other()))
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
    private static Optional<TableName> counterpart(Catalog.Listed table, TableName pattern, TableName otherPattern) {
        Matcher stars = NamePattern.glob(pattern.schema() + "\0" + pattern.name())
                .matcher(table.name().schema() + "\0" + table.name().name());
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
        List<TableName> candidates = listed.on(side).stream()
                .map(Catalog.Listed::name)
                .filter(name -> name.name().equalsIgnoreCase(wanted.name())
                        && name.schema().equalsIgnoreCase(wanted.schema()))
                .toList();
        return NamePattern.find(wanted.toString(), candidates, TableName::toString)
                .orElse(wanted);
    }

    private static TablePair pair(Both<TableName> names, boolean qualified) {
        return new TablePair(
                qualified ? names.source().toString() : names.source().name(), names);
    }
}
