package io.tablediff.plan;

import com.google.common.base.Ascii;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.rows.Keys;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.Column;
import io.tablediff.sql.Projection;
import io.tablediff.sql.RowStream;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A key that one side declares and the other does not keep. Rows still pair by it. Those whose key repeats have no one
 * partner, so they are neither compared nor repaired.
 *
 * @param side the side that repeats it
 * @param values how many of its values repeat
 * @param example one of them, cut short
 */
public record RepeatedKey(Side side, long values, String example) {
    private static final int VALUES_CHECKED = 100;
    private static final int LONGEST_EXAMPLE = 80;

    /** Groups the rows of each side that has no constraint on the key, whatever the filter. */
    static Optional<RepeatedKey> find(Sessions sessions, TableMatch match) {
        Both<Optional<RepeatedKey>> found = sessions.onBoth(session ->
                match.enforcesKey(session.side()) ? Optional.empty() : find(sessions, match, session.side()));
        return found.source().or(found::target);
    }

    /** For a repeat that comes to light while rows are read. */
    public static DiffException failure(TableMatch match, Side side) {
        return new DiffException(notUnique(match, side));
    }

    String describe(TableMatch match) {
        return notUnique(match, side) + ": (" + example + ") "
                + (values == 1 ? "occurs" : "and " + (values - 1) + " more of its values occur")
                + " in several rows. Those rows are neither compared nor repaired; remove the surplus ones";
    }

    private static String notUnique(TableMatch match, Side side) {
        return "The key (" + String.join(", ", match.keyNames(side)) + ") is not unique in the " + side;
    }

    private static Optional<RepeatedKey> find(Sessions sessions, TableMatch match, Side side) {
        RowSource rows = match.rows(side).where(match.present(side));
        List<Column> key = match.keyColumns(side);
        long values = rows.countRepeated(sessions, key);
        List<Row> grouped = values == 0
                ? List.of()
                : rows.repeated(sessions, key, Math.min(VALUES_CHECKED, rows.keysPerLookup(key.size())));
        if (grouped.isEmpty()) {
            return Optional.empty();
        }
        // Some engines can group only by their collation, to which 'a' and 'A' may be one value.
        Set<Row> seen = new HashSet<>();
        Row twice;
        try (RowStream<Row> found = rows.lookup(sessions, Projection.of(key), new Keys(key, grouped, false))) {
            do {
                twice = found.next();
            } while (twice != null && seen.add(match.identity(side, match.withKey(twice))));
        }
        boolean allToldApart = twice == null && values == grouped.size() && seen.size() >= 2 * values;
        Row example = twice != null ? twice : grouped.getFirst();
        String text = example.values().stream().map(String::valueOf).collect(Collectors.joining(", "));
        return allToldApart
                ? Optional.empty()
                : Optional.of(new RepeatedKey(side, values, Ascii.truncate(text, LONGEST_EXAMPLE, "...")));
    }
}
