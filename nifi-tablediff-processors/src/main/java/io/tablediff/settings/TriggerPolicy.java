package io.tablediff.settings;

import io.tablediff.model.DiffException;
import java.util.stream.Stream;

/** What a repair does about the triggers and rules of a table that it writes. */
public enum TriggerPolicy {
    /** The table is not written if one would fire. */
    REFUSE,
    FIRE,
    SUSPEND;

    public static TriggerPolicy parse(String text) {
        return Stream.of(FIRE, SUSPEND)
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new DiffException("it must be Fire or Suspend, or be left unset"));
    }
}
