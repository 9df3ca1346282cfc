package io.tablediff.run;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Maps;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import java.util.EnumMap;
import java.util.Map;

/** Numbers of rows by what became of them. */
public record Tally(@JsonValue Map<Outcome, Counts> rows) {
    public static final Tally NONE = new Tally(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Tally {}

    public Counts of(Outcome outcome) {
        return rows.getOrDefault(outcome, Counts.NONE);
    }

    public Counts total() {
        return rows.values().stream().reduce(Counts.NONE, Counts::plus);
    }

    public Tally plus(Outcome outcome, Counts more) {
        if (more.total() == 0) {
            return this;
        }
        Map<Outcome, Counts> sum = new EnumMap<>(Outcome.class);
        sum.putAll(rows);
        sum.merge(outcome, more, Counts::plus);
        return new Tally(sum);
    }

    public Tally plus(Tally other) {
        Tally sum = this;
        for (Map.Entry<Outcome, Counts> entry : other.rows.entrySet()) {
            sum = sum.plus(entry.getKey(), entry.getValue());
        }
        return sum;
    }

    /** The rows that were seen to be right. */
    Tally right() {
        return NONE.plus(Outcome.APPLIED, of(Outcome.APPLIED)).plus(Outcome.ALREADY_RIGHT, of(Outcome.ALREADY_RIGHT));
    }

    Tally without(Outcome outcome) {
        return new Tally(Map.copyOf(Maps.filterKeys(rows, key -> key != outcome)));
    }
}
