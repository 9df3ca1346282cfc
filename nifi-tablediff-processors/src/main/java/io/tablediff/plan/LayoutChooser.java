package io.tablediff.plan;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.rows.RowSource;
import io.tablediff.settings.ColumnRules;
import io.tablediff.sql.Index;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses a table's key and index, and proves what the catalogs do not. */
final class LayoutChooser {
    private final Sessions sessions;
    private final TableSpec settings;
    private final Both<Table> tables;

    private record Candidate(Both<Index> indexes, List<Integer> positions) {}

    LayoutChooser(Sessions sessions, TableSpec settings, Both<Table> tables) {
        this.sessions = sessions;
        this.settings = settings;
        this.tables = tables;
    }

    Layout choose() {
        List<String> named = settings.keyColumns(tables);
        TableMatch match = chooseKey(named);
        Optional<RepeatedKey> repeats = match.keyed() ? RepeatedKey.find(sessions, match) : Optional.empty();
        // Where neither side declares it, a key that repeats is more likely the wrong columns than a few stray rows.
        if (repeats.isPresent()
                && !named.isEmpty()
                && !Both.of(match::enforcesKey).any(enforced -> enforced)) {
            throw new DiffException("Key Columns " + named + " are not unique in the "
                    + repeats.get().side());
        }
        List<Sql> partitions = settings.partitions();
        if (!partitions.isEmpty()) {
            sessions.onBoth(session -> checkPartitions(match, session.side(), partitions));
        }
        Optional<Candidate> index = match.keyed() && !partitions.isEmpty() ? Optional.empty() : chooseIndex(match);
        Both<Long> rows = tables.map(Table::estimatedRows);
        return new Layout(
                TableMatch.fingerprint(tables),
                match.keyNames(Side.SOURCE),
                index.map(chosen -> names(match, chosen.positions())).orElse(List.of()),
                index.map(chosen -> chosen.indexes().map(Index::name)).orElse(null),
                rows.target() > 2 * rows.source() ? Side.TARGET : Side.SOURCE,
                Math.max(rows.source(), rows.target()),
                repeats.orElse(null));
    }

    private TableMatch chooseKey(List<String> named) {
        ColumnRules rules = settings.rules(tables);
        TableMatch keyless = new TableMatch(tables, rules, List.of());
        List<String> primary = Stream.of(tables.source(), tables.target())
                .flatMap(table -> table.indexes().stream())
                .filter(Index::primary)
                .findFirst()
                .map(Index::columns)
                .orElse(List.of());
        (named.isEmpty() ? primary : named)
                .stream().filter(rules.excluded()::contains).findFirst().ifPresent(column -> {
                    throw new DiffException("Excluded Columns names the key column " + column
                            + "; to leave it out, name other Key Columns");
                });
        if (!named.isEmpty()) {
            return new TableMatch(tables, rules, named);
        }
        List<TableMatch> candidates = Stream.of(Side.values())
                .flatMap(side -> keyless.uniqueKeys(side).stream())
                .distinct()
                .map(key -> new TableMatch(tables, rules, names(keyless, key)))
                .toList();
        // A key that only one side declares still pairs the rows.
        return candidates.stream()
                .filter(match -> Both.of(match::enforcesKey).all(enforced -> enforced))
                .findFirst()
                .or(() -> candidates.stream().findFirst())
                // No constraint holds a parent's primary key across the tables that inherit from it.
                .or(() -> keyless.positions(Side.SOURCE, primary)
                        .filter(key -> key.stream()
                                .noneMatch(position ->
                                        keyless.pairs().get(position).mayHoldNull()))
                        .map(key -> new TableMatch(tables, rules, names(keyless, key))))
                .orElse(keyless);
    }

    /** The key's own index, else another unique one, else the one whose values repeat least. */
    private Optional<Candidate> chooseIndex(TableMatch match) {
        List<Candidate> candidates = new ArrayList<>();
        for (Index source : tables.source().indexes()) {
            for (Index target : tables.target().indexes()) {
                Both<Index> indexes = new Both<>(source, target);
                List<Integer> positions = indexes.all(Index::plain) ? rangePositions(match, indexes) : List.of();
                if (!positions.isEmpty()) {
                    candidates.add(new Candidate(indexes, positions));
                }
            }
        }
        Predicate<Candidate> whole = candidate -> candidate
                .indexes()
                .any(index -> index.unique()
                        && index.columns().size() == candidate.positions().size());
        return candidates.stream()
                .max(Comparator.comparing((Candidate candidate) -> whole.test(candidate))
                        .thenComparing(candidate ->
                                whole.test(candidate) && match.keyPositions().containsAll(candidate.positions()))
                        .thenComparing(candidate -> whole.test(candidate)
                                && candidate.indexes().source().primary())
                        .thenComparing(candidate -> candidate.indexes().source().distinctValues())
                        .thenComparing(candidate -> candidate.positions().size()));
    }

    /** The leading columns that both indexes share and sort alike. A nullable column serves only first and alone. */
    private static List<Integer> rangePositions(TableMatch match, Both<Index> indexes) {
        List<Integer> positions = new ArrayList<>();
        for (int i = 0;
                i
                        < Math.min(
                                indexes.source().columns().size(),
                                indexes.target().columns().size());
                i++) {
            Optional<Integer> position =
                    match.position(Side.SOURCE, indexes.source().columns().get(i));
            if (position.isEmpty()
                    || !position.equals(match.position(
                            Side.TARGET, indexes.target().columns().get(i)))) {
                break;
            }
            ColumnPair pair = match.pairs().get(position.get());
            if (pair.sortsAlike() && (i == 0 || !pair.mayHoldNull())) {
                positions.add(position.get());
            }
            if (!pair.sortsAlike() || pair.mayHoldNull()) {
                break;
            }
        }
        return positions;
    }

    private boolean checkPartitions(TableMatch match, Side side, List<Sql> partitions) {
        RowSource.Coverage coverage =
                match.rows(side).where(settings.filter(side)).coverage(sessions, partitions);
        if (coverage.leftOut() > 0 || coverage.overlapping() > 0) {
            throw new DiffException("Partition Conditions must take each row exactly once, but in the " + side
                    + " they leave out " + coverage.leftOut() + " rows and overlap on " + coverage.overlapping());
        }
        return true;
    }

    private static List<String> names(TableMatch match, List<Integer> positions) {
        return positions.stream()
                .map(position -> match.pairs().get(position).name())
                .toList();
    }
}
