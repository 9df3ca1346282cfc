package io.tablediff.run;

/** The life of a run, in order. */
public enum RunState {
    /** Tables are taken in, compared and repaired. */
    COMPARING,

    /** The repairs may have fired triggers, so every table is compared once more. Most runs skip this. */
    VERIFYING,

    /** Every table has its result. It remains to show that each is still the table that was compared. */
    CONFIRMING,
    ENDED
}
