package io.tablediff.sql;

import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * The user's triggers and rules that writes to a table set off.
 *
 * @param complete false if there may be others, which this account cannot see
 * @param suspensionObstacle why they cannot safely be suspended, on an engine that can suspend others; else empty
 */
public record Triggers(List<Named> known, boolean complete, String suspensionObstacle) {
    public static final Triggers NONE = new Triggers(List.of(), true, "");

    public record Named(String name, Set<WriteKind> events) {}

    /** The names of those that any of these writes would fire. */
    public List<String> firedBy(Set<WriteKind> writes) {
        return known.stream()
                .filter(trigger -> !Collections.disjoint(trigger.events(), writes))
                .map(Named::name)
                .distinct()
                .toList();
    }
}
