package io.tablediff.run;

/** The life of an open chunk. A settled chunk has no state, as it has left the run. */
public enum ChunkState {
    /** Its FlowFile is on its way to be compared. */
    ISSUED,

    /** Its differences are counted, and their FlowFile is about to be committed. */
    COUNTED,

    /** Its differences are counted, and its fixes are on their way to be applied. */
    REPAIRING,

    /** Its FlowFile is gone, so it waits to be issued again. */
    LOST
}
