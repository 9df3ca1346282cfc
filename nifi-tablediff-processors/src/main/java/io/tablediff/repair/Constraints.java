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
import io.tablediff.sql.UniqueRule;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The unique and foreign keys of one written table, as far as they are over compared columns. */
final class Constraints {
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");

    private final List<Column> columns;
    private final List<ForeignKey> foreignKeys;
    private final boolean deferrable;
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
     * @param computed set if only the database can tell which rows collide; the positions are then those that it reads
     */
    record Rule(
            Role role,
            Object id,
            List<Integer> positions,
            boolean loose,
            boolean deferrable,
            @Nullable UniqueRule computed) {}

    /** The values that a row holds under a rule. */
    record Token(Object rule, Row values) {}

    private record IndexId(TableName table, String index) {}

    Constraints(TableMatch match, Side side, List<ForeignKey> foreignKeys, List<UniqueRule> uniqueRules) {
        this.columns = match.columns(side);
        this.foreignKeys = foreignKeys;
        this.deferrable = foreignKeys.stream().anyMatch(ForeignKey::deferrable)
                || uniqueRules.stream().anyMatch(UniqueRule::deferrable);
        TableName name = match.table(side).name();
        Set<String> computed = new HashSet<>();
        for (UniqueRule rule : uniqueRules) {
            if (rule.computed() && match.uncompared(side).stream().noneMatch(rule::reads)) {
                List<Integer> read = match.allPositions().stream()
                        .filter(position -> rule.reads(columns.get(position)))
                        .toList();
                rules.add(new Rule(Role.UNIQUE, new IndexId(name, rule.name()), read, true, rule.deferrable(), rule));
                computed.add(rule.name());
            }
        }
        for (Index index : match.table(side).indexes()) {
            List<Integer> positions = index.columns().stream()
                    .flatMap(column -> match.position(side, column).stream())
                    .toList();
            boolean loose = !index.plain() || isLoose(positions);
            // No two fixes of a table have the same key, so an exact index over it orders nothing.
            boolean orders = !positions.isEmpty() && (loose || !positions.containsAll(match.keyPositions()));
            if (index.unique() && orders && !computed.contains(index.name())) {
                boolean defers = uniqueRules.stream()
                        .anyMatch(rule -> rule.deferrable() && rule.name().equals(index.name()));
                rules.add(new Rule(Role.UNIQUE, new IndexId(name, index.name()), positions, loose, defers, null));
            }
        }
        for (ForeignKey key : foreignKeys) {
            if (key.parent().equals(name)) {
                match.positions(side, key.parentColumns()).ifPresent(positions -> add(Role.PARENT, key, positions));
            }
            if (key.child().equals(name)) {
                match.positions(side, key.childColumns()).ifPresent(positions -> add(Role.CHILD, key, positions));
            }
        }
    }

    boolean anyDeferrable() {
        return deferrable;
    }

    /** Whether the column is one end of a foreign key, so that a made-up value would break it. */
    boolean isLinked(int position) {
        return rules.stream()
                .anyMatch(rule -> rule.role() != Role.UNIQUE && rule.positions().contains(position));
    }

    List<Rule> rules() {
        return rules;
    }

    List<ForeignKey> foreignKeys() {
        return foreignKeys;
    }

    /** What the row holds under the rule; null if there is no row or a NULL in it. Too wide a match only adds order. */
    @Nullable
    Token token(Rule rule, @Nullable Row row) {
        String[] values = new String[rule.positions().size()];
        for (int i = 0; i < values.length; i++) {
            int position = rule.positions().get(i);
            String value = row == null ? null : row.get(position);
            if (value == null) {
                return null;
            }
            ValueKind kind = columns.get(position).type().kind();
            values[i] = kind == ValueKind.NUMBER
                    ? Numbers.trimFraction(value)
                    : rule.loose() && kind == ValueKind.TEXT ? fold(value) : value;
        }
        return new Token(rule.id(), new Row(values));
    }

    private void add(Role role, ForeignKey key, List<Integer> positions) {
        rules.add(new Rule(role, key, positions, isLoose(positions), key.deferrable(), null));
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
