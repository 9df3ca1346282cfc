package io.tablediff.run;

/** How far a repairing run may go on by itself after its operator has stepped in. A trigger restores all of it. */
public enum Permission {
    FULL,

    /** A processor was stopped and started. Nothing new is planned until a queued chunk shows that the queues are whole. */
    QUEUED_WORK,

    /** As FULL, but work that is lost was probably emptied out on purpose, and is not issued again. */
    NO_RECOVERY,

    /** Nothing is planned or written. */
    SUSPENDED
}
