package io.tablediff.run;

/** Whether a run repairs. Once decided it never changes, whatever is done to the flow. */
public enum Mode {
    /** CompareAndBisect, whose connections decide, has not been running since the run began. */
    UNDECIDED,
    COMPARE,
    REPAIR
}
