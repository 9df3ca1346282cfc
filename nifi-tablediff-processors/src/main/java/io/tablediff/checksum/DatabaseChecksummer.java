package io.tablediff.checksum;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.model.ValueKind;
import io.tablediff.plan.ColumnPair;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.rows.Checksum;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Computed;
import io.tablediff.sql.Digests;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the databases hash ranges, and give the fingerprints of single rows. */
final class DatabaseChecksummer implements Checksummer {

    /** A digest for each row costs the database more than sending a short row does. */
    private static final int MOST_UNHASHED_FIELDS = 16;

    private static final int SHA_256_DIGITS = 64;
    private static final int LONGEST_SMALL_CHARACTERS = Digests.Field.LONGEST_INLINE / 4;
    private static final Set<ValueKind> FREE_KINDS =
            EnumSet.of(ValueKind.TEXT, ValueKind.SET, ValueKind.BINARY, ValueKind.JSON, ValueKind.OTHER);

    private final Both<Digests> digests;
    private final Both<List<Digests.Field>> fields;
    private final Both<List<Column>> order;
    private final boolean sameEngine;
    private final long salt;

    /** Empty unless both engines can print every column alike. */
    static Optional<DatabaseChecksummer> of(TablePlan plan, long salt) {
        Both<Optional<Digests>> digests =
                Both.of(side -> plan.match().table(side).dialect().digests());
        boolean possible = digests.all(Optional::isPresent)
                && plan.match().pairs().stream().allMatch(ColumnPair::printsAlike);
        return possible
                ? Optional.of(new DatabaseChecksummer(plan, digests.map(Optional::orElseThrow), salt))
                : Optional.empty();
    }

    private DatabaseChecksummer(TablePlan plan, Both<Digests> digests, long salt) {
        TableMatch match = plan.match();
        this.digests = digests;
        this.salt = salt;
        this.sameEngine = digests.map(Digests::family).same();
        this.fields = Both.of(side -> match.pairs().stream()
                .map(pair -> field(pair, side))
                // Numbers and dates go before text, since MySQL joins a row faster in that order.
                .sorted(Comparator.comparing(Digests.Field::shape))
                .toList());
        Stream<ColumnPair> key = match.keyed()
                ? match.keyPositions().stream()
                        .map(match.pairs()::get)
                        .filter(pair -> pair.types().all(ColumnType::searchable))
                : Stream.empty();
        List<ColumnPair> sortedBy =
                Stream.concat(plan.rangePairs().stream(), key).distinct().toList();
        this.order =
                Both.of(side -> sortedBy.stream().map(pair -> pair.on(side)).toList());
    }

    /** Whether the digests agree only if both sides read their rows in the same order. */
    boolean needsOrder() {
        return !sameEngine || digests.source().typed().isEmpty();
    }

    /**
     * Values that are equal on the two sides only for equal rows. Empty for short rows of two engines, which take
     * longer to print alike than to send as they are.
     */
    Optional<Both<Computed>> fingerprints() {
        boolean isLong = fields.source().size() > MOST_UNHASHED_FIELDS
                || fields.source().stream()
                        .anyMatch(field ->
                                field.shape() == Digests.Shape.LONG_TEXT || field.shape() == Digests.Shape.DIGEST);
        return sameEngine || isLong ? Optional.of(Both.of(side -> fingerprint(side, isLong))) : Optional.empty();
    }

    private Computed fingerprint(Side side, boolean isLong) {
        List<Digests.Field> row = fields.on(side);
        if (!needsOrder()) {
            return new Computed(
                    Sql.of(digests.on(side).typed().orElseThrow().row(row, salt)),
                    ResultSet::getString,
                    SHA_256_DIGITS);
        }
        return new Computed(
                Sql.of(digests.on(side).sharedRow(row, sameEngine, side, isLong)),
                // The bytes need not be valid text, and no two may be read as the same.
                (result, column) -> new String(result.getBytes(column), StandardCharsets.ISO_8859_1),
                isLong ? SHA_256_DIGITS : (long) row.size() * LONGEST_SMALL_CHARACTERS);
    }

    @Override
    public List<Checksum> of(Sessions sessions, Side side, RowSource rows, List<KeyRange> ranges) {
        return rows.checksums(
                sessions,
                new Digests.Recipe(fields.on(side), order.on(side), sameEngine, needsOrder() ? null : salt),
                ranges);
    }

    private Digests.Field field(ColumnPair pair, Side side) {
        Both<ColumnType> types = pair.types();
        Column column = pair.on(side);
        String text = column.type()
                .printer()
                .print(column.quoted(), new ColumnType.Peer(types.on(side.other()), sameEngine, pair.rounding(side)));
        return new Digests.Field(
                column,
                text,
                shape(types),
                storedAs(types),
                types.map(ColumnType::encoding).same());
    }

    private static @Nullable ValueKind storedAs(Both<ColumnType> types) {
        ValueKind kind = types.source().kind();
        boolean alike = kind == ValueKind.NUMBER
                ? types.all(type -> type.isInteger() && !type.fits("NaN") && !type.fits("9223372036854775808"))
                : kind == types.target().kind();
        return alike ? kind : null;
    }

    private static Digests.Shape shape(Both<ColumnType> types) {
        if (!types.any(type -> FREE_KINDS.contains(type.kind()))) {
            return Digests.Shape.FIXED;
        }
        boolean text = types.all(type -> type.kind() == ValueKind.TEXT);
        if (types.any(type -> FREE_KINDS.contains(type.kind()) && type.length() > LONGEST_SMALL_CHARACTERS)) {
            return text ? Digests.Shape.LONG_TEXT : Digests.Shape.DIGEST;
        }
        return text ? Digests.Shape.SHORT_TEXT : Digests.Shape.SHORT;
    }
}
