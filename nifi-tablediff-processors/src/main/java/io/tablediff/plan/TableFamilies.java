package io.tablediff.plan;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.sql.Catalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Makes each row of tables that inherit count once. On PostgreSQL, {@code SELECT * FROM parent} also returns the rows of
 * its children, without their own columns.
 *
 * <p>Where both sides have the same children, each member of the family is compared alone, as {@code ONLY parent}, and
 * the children join the run. Otherwise, as with a flat copy, the parent stands for all the rows.
 */
final class TableFamilies {
    private final Both<Map<TableName, List<TableName>>> children;
    private final Both<Set<TableName>> existing;
    private final Map<TableName, TablePair> bySource = new LinkedHashMap<>();
    private final Predicate<TablePair> excluded;
    private final Set<String> covered = new TreeSet<>();

    /** A child for which {@code excluded} holds does not join the run. */
    TableFamilies(Both<List<Catalog.Listed>> listed, Predicate<TablePair> excluded) {
        this.children = listed.map(tables -> tables.stream()
                .collect(Collectors.toMap(Catalog.Listed::name, Catalog.Listed::children, (one, same) -> one)));
        this.existing = children.map(Map::keySet);
        this.excluded = excluded;
    }

    /** The tables to compare in place of the selected ones. */
    List<TablePair> complete(List<TablePair> selected) {
        selected.forEach(pair -> bySource.put(pair.names().source(), pair));
        for (TablePair parent : selected) {
            Both<List<TableName>> descendants =
                    Both.of(side -> descendants(side, parent.names().on(side)));
            if (!descendants.all(List::isEmpty)) {
                counterparts(descendants)
                        .ifPresentOrElse(members -> separate(parent, members), () -> cover(descendants));
            }
        }
        return List.copyOf(bySource.values());
    }

    /** The children whose rows are compared through a parent, and so without their own columns. */
    Set<String> covered() {
        return covered;
    }

    private void separate(TablePair parent, List<Both<TableName>> members) {
        markSelected(parent.names().source());
        boolean qualified = !parent.label().equals(parent.names().source().name());
        for (Both<TableName> names : members) {
            TableName child = names.source();
            if (bySource.containsKey(child)) {
                markSelected(child);
                continue;
            }
            boolean sameSchema = child.schema().equals(parent.names().source().schema());
            String label = qualified || !sameSchema ? child.toString() : child.name();
            if (!excluded.test(new TablePair(label, names))) {
                List<TableName> through =
                        List.of(parent.names().source(), parent.names().target());
                bySource.put(child, new TablePair(label, names, new TablePair.Family(through)));
            }
        }
    }

    private void markSelected(TableName source) {
        bySource.computeIfPresent(
                source,
                (name, pair) -> pair.family() != null
                        ? pair
                        : new TablePair(pair.label(), pair.names(), new TablePair.Family(List.of())));
    }

    /** A child that the other side lacks is not missing there: its rows belong in the parent. */
    private void cover(Both<List<TableName>> descendants) {
        for (Side side : Side.values()) {
            Set<TableName> members = Set.copyOf(descendants.on(side));
            members.forEach(child -> covered.add(child + " in the " + side));
            bySource.values()
                    .removeIf(pair -> members.contains(pair.names().on(side))
                            && !existing.on(side.other()).contains(pair.names().on(side.other())));
        }
    }

    /** Empty unless each descendant has exactly one on the other side. */
    private Optional<List<Both<TableName>>> counterparts(Both<List<TableName>> descendants) {
        Set<TableName> unpaired = new LinkedHashSet<>(descendants.target());
        List<Both<TableName>> members = new ArrayList<>();
        for (TableName child : descendants.source()) {
            TablePair selected = bySource.get(child);
            Optional<TableName> peer = selected != null
                    ? Optional.of(selected.names().target())
                    : unpaired.stream()
                            .filter(name -> name.name().equalsIgnoreCase(child.name()))
                            .max(Comparator.comparing(
                                            (TableName name) -> name.name().equals(child.name()))
                                    .thenComparing(name -> name.schema().equals(child.schema())));
            if (peer.isEmpty() || !unpaired.remove(peer.get())) {
                return Optional.empty();
            }
            members.add(new Both<>(child, peer.get()));
        }
        return unpaired.isEmpty() ? Optional.of(members) : Optional.empty();
    }

    private List<TableName> descendants(Side side, TableName parent) {
        Traverser<TableName> family =
                Traverser.forGraph(table -> children.on(side).getOrDefault(table, List.of()));
        return Streams.stream(family.breadthFirst(parent)).skip(1).toList();
    }
}
