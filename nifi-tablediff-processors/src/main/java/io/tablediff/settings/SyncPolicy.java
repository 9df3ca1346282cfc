package io.tablediff.settings;

import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import java.util.Optional;

/** Which differences a repair mends, and how careful it is. */
public record SyncPolicy(
        boolean insertIntoTarget,
        boolean updateTarget,
        boolean deleteFromTarget,
        boolean insertIntoSource,
        double maxDeletePercent,
        double maxUpdatePercent,
        boolean assumeIdleTarget,
        TriggerPolicy triggers) {

    /** The side that a difference of this kind is mended on, unless the policy leaves it. */
    public Optional<Side> writtenSide(DiffKind kind) {
        if (kind == DiffKind.TARGET_ONLY && insertIntoSource) {
            return Optional.of(Side.SOURCE);
        }
        boolean allowed = switch (kind) {
            case CHANGED -> updateTarget;
            case SOURCE_ONLY -> insertIntoTarget;
            case TARGET_ONLY -> deleteFromTarget;
        };
        return allowed ? Optional.of(Side.TARGET) : Optional.empty();
    }
}
