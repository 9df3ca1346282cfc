package io.tablediff.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Index;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which two tables are defined differently.
 *
 * @param column null for keys and indexes
 * @param source the source's definition, or null if it has none
 */
public record SchemaDifference(
        int version,
        String table,
        Kind kind,
        @Nullable String column,
        @Nullable String source,
        @Nullable String target) {
    private static final int VERSION = 1;
    private static final List<String> INTEGER_EDGES = Stream.concat(
                    Stream.of("-1"),
                    IntStream.of(7, 8, 15, 16, 23, 24, 31, 32, 63)
                            .mapToObj(bits -> BigInteger.ONE.shiftLeft(bits).toString()))
            .toList();

    public enum Kind {
        @JsonProperty("column")
        COLUMN,
        @JsonProperty("type")
        TYPE,
        @JsonProperty("narrowerTarget")
        NARROWER_TARGET,
        @JsonProperty("nullability")
        NULLABILITY,
        @JsonProperty("primaryKey")
        PRIMARY_KEY,
        @JsonProperty("index")
        INDEX
    }

    public static List<SchemaDifference> of(String table, TableMatch match) {
        List<SchemaDifference> found = new ArrayList<>();
        for (Side side : Side.values()) {
            match.uncompared(side).stream()
                    .filter(column -> !match.isExcluded(column))
                    .forEach(column -> found.add(oneSided(
                            table,
                            Kind.COLUMN,
                            column.name(),
                            side,
                            column.type().declared())));
        }
        // Across engines, types are bound to have other names.
        boolean sameEngine =
                Both.of(side -> match.table(side).dialect().getClass()).same();
        for (ColumnPair pair : match.pairs()) {
            Both<String> declared = pair.types().map(ColumnType::declared);
            boolean narrower = isNarrower(pair.types().target(), pair.types().source());
            if (narrower
                    || (sameEngine
                            && !declared.map(name -> name.replaceFirst("int\\(\\d+\\)", "int"))
                                    .same())) {
                found.add(new SchemaDifference(
                        VERSION,
                        table,
                        narrower ? Kind.NARROWER_TARGET : Kind.TYPE,
                        pair.name(),
                        declared.source(),
                        declared.target()));
            }
            Both<String> nulls = Both.of(side -> pair.on(side).nullable() ? "NULL" : "NOT NULL");
            if (!nulls.same()) {
                found.add(new SchemaDifference(
                        VERSION, table, Kind.NULLABILITY, pair.name(), nulls.source(), nulls.target()));
            }
        }
        for (Side side : Side.values()) {
            Set<String> others = match.table(side.other()).indexes().stream()
                    .map(index -> definition(match, side.other(), index))
                    .collect(Collectors.toSet());
            match.table(side).indexes().stream()
                    .filter(index -> !others.contains(definition(match, side, index)))
                    .forEach(index -> found.add(oneSided(
                            table,
                            index.primary() ? Kind.PRIMARY_KEY : Kind.INDEX,
                            null,
                            side,
                            definition(match, side, index))));
        }
        return found;
    }

    /** Why the table cannot be called equal, if a column is on one side only. */
    public static Optional<String> uncompared(List<SchemaDifference> differences) {
        List<SchemaDifference> columns = differences.stream()
                .filter(difference -> difference.kind() == Kind.COLUMN)
                .toList();
        return columns.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        describe(columns) + ", so it is not compared; name it in Column Mapping or Excluded Columns");
    }

    public static String describe(List<SchemaDifference> differences) {
        return differences.stream().map(SchemaDifference::describe).collect(Collectors.joining("; "));
    }

    public String describe() {
        if (source == null || target == null) {
            return (column == null ? Objects.requireNonNullElse(source, target) : "Column " + column) + " is in the "
                    + (source == null ? Side.TARGET : Side.SOURCE) + " only";
        }
        return "Column " + column + " is " + source + " in the source and "
                + (kind == Kind.NARROWER_TARGET ? "the narrower " : "") + target + " in the target";
    }

    private static SchemaDifference oneSided(
            String table, Kind kind, @Nullable String column, Side side, String definition) {
        return new SchemaDifference(
                VERSION,
                table,
                kind,
                column,
                side == Side.SOURCE ? definition : null,
                side == Side.TARGET ? definition : null);
    }

    private static String definition(TableMatch match, Side side, Index index) {
        String columns = index.columns().stream()
                .map(name -> match.position(side, name)
                        .map(position -> match.pairs().get(position).name())
                        .orElse(name.toLowerCase(Locale.ROOT)))
                .collect(Collectors.joining(", "));
        return (index.primary() ? "Primary key" : index.unique() ? "Unique index" : "Index") + " (" + columns + ")";
    }

    private static boolean isNarrower(ColumnType target, ColumnType source) {
        if (target.kind() != source.kind()
                && !(target.kind().isTimestamp() && source.kind().isTimestamp())) {
            return switch (target.kind()) {
                case FLOAT -> source.kind() == ValueKind.DOUBLE || source.kind() == ValueKind.NUMBER;
                case DOUBLE -> source.kind() == ValueKind.NUMBER && (source.length() > 15 || !source.isInteger());
                case NUMBER -> source.kind().isFloating() && target.scale() != null;
                case DATE -> source.kind().isTimestamp();
                default -> false;
            };
        }
        Integer targetScale = target.scale();
        Integer sourceScale = source.scale();
        boolean coarser = targetScale != null && (sourceScale == null || targetScale < sourceScale);
        boolean shorter = target.length() < Math.min(source.length(), 1_000_000_000);
        return coarser
                || shorter
                || (target.isInteger()
                        && INTEGER_EDGES.stream().anyMatch(edge -> source.fits(edge) && !target.fits(edge)));
    }
}
