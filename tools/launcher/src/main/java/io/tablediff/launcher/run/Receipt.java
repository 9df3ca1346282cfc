package io.tablediff.launcher.run;

import java.nio.file.Path;

/**
 * The rows that a job has written.
 *
 * @param rows the number of undo records
 * @param undo what the undo command takes to take them back
 */
public record Receipt(long rows, Accuracy accuracy, Path undo) {
    /** How the number of undo records relates to that of the written rows. */
    public enum Accuracy {
        EXACT,
        /** Undo records come before the commit, so a batch that was cut short has them although it wrote nothing. */
        AT_MOST,
        /** NiFi has ended, or cannot save files, and may hold more undo records in its queue. */
        UNSAVED
    }

    /** A sentence for the user. */
    public String describe() {
        String count = rows + (rows == 1 ? " row" : " rows");
        return switch (accuracy) {
            case EXACT -> "Wrote " + count + ".";
            case AT_MOST -> "Wrote up to " + count + "; a batch that was cut short is counted too.";
            case UNSAVED -> "Wrote about " + count + ", or more: NiFi may still hold undo records, which undo fetches.";
        };
    }
}
