package io.tablediff.settings;

import io.tablediff.model.DiffKind;
import io.tablediff.model.Numbers;
import io.tablediff.model.Side;
import java.util.Optional;

/** Which differences a repair mends, and how many rows it may delete. */
public record SyncPolicy(
        boolean insertIntoTarget,
        boolean updateTarget,
        boolean deleteFromTarget,
        boolean insertIntoSource,
        double maxDeletePercent,
        TriggerPolicy triggers) {
    private static final int DELETES_ALWAYS_ALLOWED = 10;

    public SyncPolicy(
            boolean insertIntoTarget,
            boolean updateTarget,
            boolean deleteFromTarget,
            boolean insertIntoSource,
            double maxDeletePercent) {
        this(
                insertIntoTarget,
                updateTarget,
                deleteFromTarget,
                insertIntoSource,
                maxDeletePercent,
                TriggerPolicy.REFUSE);
    }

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

    /** Why this many rows of one table may not be deleted, if they may not. */
    public Optional<String> refuseDeletes(long deletes, long sourceRows, long targetRows) {
        if (!deleteFromTarget || deletes == 0 || maxDeletePercent >= 100) {
            return Optional.empty();
        }
        if (sourceRows == 0) {
            return Optional.of("The source is empty, so none of the " + deletes
                    + " extra rows is deleted. Set Max Delete Percent to 100 to allow it");
        }
        if (deletes <= DELETES_ALWAYS_ALLOWED || deletes * 100.0 <= maxDeletePercent * targetRows) {
            return Optional.empty();
        }
        return Optional.of("Deleting " + deletes + " of the target's " + targetRows
                + " rows is above Max Delete Percent (" + Numbers.ofDouble(maxDeletePercent) + "), so none is deleted");
    }
}
