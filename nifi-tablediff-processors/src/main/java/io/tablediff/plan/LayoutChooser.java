package io.tablediff.plan;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.settings.ColumnRules;
import io.tablediff.sql.Index;
import io.tablediff.sql.Session;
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
        TableMatch match = chooseKey();
        List<Sql> partitions = settings.partitions();
        if (!partitions.isEmpty()) {
            sessions.onBoth(session -> checkPartitions(session, partitions));
        }
        Optional<Candidate> index = match.keyed() && !partitions.isEmpty() ? Optional.empty() : chooseIndex(match);
        Both<Long> rows = tables.map(Table::estimatedRows);
        return new Layout(
                TableMatch.fingerprint(tables),
                match.keyNames(Side.SOURCE),
                index.map(chosen -> names(match, chosen.positions())).orElse(List.of()),
                index.map(chosen -> chosen.indexes().map(Index::name)).orElse(null),
                rows.target() > 2 * rows.source() ? Side.TARGET : Side.SOURCE,
                Math.max(rows.source(), rows.target()));
    }

    private TableMatch chooseKey() {
        ColumnRules rules = settings.rules(tables);
        TableMatch keyless = new TableMatch(tables, rules, List.of());
        List<String> named = settings.keyColumns(tables);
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
            TableMatch match = new TableMatch(tables, rules, named);
            sideWithRepeats(match).ifPresent(side -> {
                throw new DiffException("Key Columns " + named + " are not unique in the " + side);
            });
            return match;
        }
        List<TableMatch> candidates = Stream.of(Side.values())
                .flatMap(side -> keyless.uniqueKeys(side).stream())
                .distinct()
                .map(key -> new TableMatch(tables, rules, names(keyless, key)))
                .toList();
        // A key that only one side declares still pairs the rows, if the other side's rows happen to obey it.
        return candidates.stream()
                .filter(match -> Both.of(match::enforcesKey).all(enforced -> enforced))
                .findFirst()
                .or(() -> candidates.stream()
                        .limit(1)
                        .filter(match -> sideWithRepeats(match).isEmpty())
                        .findFirst())
                .orElse(keyless);
    }

    private Optional<Side> sideWithRepeats(TableMatch match) {
        Both<Boolean> repeats = sessions.onBoth(session -> {
            Side side = session.side();
            List<String> groups = match.keyPositions().stream()
                    .map(position ->
                            session.dialect().exactly(match.columns(side).get(position)))
                    .toList();
            Sql repeated = Sql.of(
                    "SELECT COUNT(*) AS n FROM ",
                    tables.on(side).quoted(),
                    " GROUP BY ",
                    Sql.join(", ", groups),
                    " HAVING COUNT(*) > 1");
            return !match.enforcesKey(side)
                    && session.queryLong(Sql.of("SELECT COUNT(*) FROM (", repeated, ") repeated")) > 0;
        });
        return Stream.of(Side.values()).filter(repeats::on).findFirst();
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

    private boolean checkPartitions(Session session, List<Sql> partitions) {
        Sql met = Sql.join(
                " + ",
                partitions.stream()
                        .map(condition -> Sql.of("CASE WHEN ", condition, " THEN 1 ELSE 0 END"))
                        .toList());
        Sql sql = Sql.of(
                "SELECT COUNT(CASE WHEN n = 0 THEN 1 END), COUNT(CASE WHEN n > 1 THEN 1 END) FROM (SELECT ",
                met,
                " AS n FROM ",
                tables.on(session.side()).quoted(),
                Sql.where(settings.filter(session.side())),
                ") met");
        List<Long> faults = session.query(sql, row -> List.of(row.getLong(1), row.getLong(2)))
                .getFirst();
        if (faults.get(0) > 0 || faults.get(1) > 0) {
            throw new DiffException("Partition Conditions must take each row exactly once, but in the " + session.side()
                    + " they leave out " + faults.get(0) + " rows and overlap on " + faults.get(1));
        }
        return true;
    }

    private static List<String> names(TableMatch match, List<Integer> positions) {
        return positions.stream()
                .map(position -> match.pairs().get(position).name())
                .toList();
    }
}
