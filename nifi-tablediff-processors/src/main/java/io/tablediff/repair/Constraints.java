package io.tablediff.repair;

import io.tablediff.model.Numbers;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.model.ValueKind;
import io.tablediff.plan.TableMatch;
import io.tablediff.sql.Column;
import io.tablediff.sql.ForeignKey;
import io.tablediff.sql.Index;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The unique and foreign keys of one written table, as far as they are over compared columns. */
final class Constraints {
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");

    private final List<Column> columns;
    private final List<ForeignKey> foreignKeys;
    private final List<Rule> rules = new ArrayList<>();

    enum Role {
        UNIQUE,
        PARENT,
        CHILD
    }

    /**
     * One constraint as this table takes part in it.
     *
     * @param id the same for the parent and the child of one foreign key
     * @param loose whether values that are not equal can still collide
     */
    record Rule(Role role, Object id, List<Integer> positions, boolean loose) {}

    Constraints(TableMatch match, Side side, List<ForeignKey> foreignKeys) {
        this.columns = match.columns(side);
        this.foreignKeys = foreignKeys;
        TableName name = match.table(side).name();
        for (Index index : match.table(side).indexes()) {
            List<Integer> positions = index.columns().stream()
                    .flatMap(column -> match.position(side, column).stream())
                    .toList();
            boolean loose = !index.plain() || isLoose(positions);
            // No two fixes of a table have the same key, so an exact index over it orders nothing.
            if (index.unique() && !positions.isEmpty() && (loose || !positions.containsAll(match.keyPositions()))) {
                rules.add(new Rule(Role.UNIQUE, List.of(name, index.name()), positions, loose));
            }
        }
        for (ForeignKey key : foreignKeys) {
            if (key.parent().equals(name)) {
                match.positions(side, key.parentColumns())
                        .ifPresent(positions -> rules.add(new Rule(Role.PARENT, key, positions, isLoose(positions))));
            }
            if (key.child().equals(name)) {
                match.positions(side, key.childColumns())
                        .ifPresent(positions -> rules.add(new Rule(Role.CHILD, key, positions, isLoose(positions))));
            }
        }
    }

    List<Rule> rules() {
        return rules;
    }

    List<ForeignKey> foreignKeys() {
        return foreignKeys;
    }

    /** What the row holds under the rule; null if there is no row or a NULL in it. Too wide a match only adds order. */
    @Nullable
    List<Object> token(Rule rule, @Nullable Row row) {
        List<Object> token = new ArrayList<>(List.of(rule.id()));
        for (int position : rule.positions()) {
            String value = row == null ? null : row.get(position);
            if (value == null) {
                return null;
            }
            ValueKind kind = columns.get(position).type().kind();
            token.add(
                    kind == ValueKind.NUMBER
                            ? Numbers.trimFraction(value)
                            : rule.loose() && kind == ValueKind.TEXT ? fold(value) : value);
        }
        return token;
    }

    private boolean isLoose(List<Integer> positions) {
        return positions.stream()
                .anyMatch(position -> columns.get(position).type().exactMatch() != null);
    }

    private static String fold(String text) {
        return ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                .replaceAll("")
                .toUpperCase(Locale.ROOT)
                .stripTrailing();
    }
}
