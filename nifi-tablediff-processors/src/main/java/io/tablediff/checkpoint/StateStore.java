package io.tablediff.checkpoint;

import java.io.IOException;
import java.util.Map;

/** A map that is replaced as a whole, and only if nobody else has replaced it since it was read. */
public interface StateStore {
    Snapshot load() throws IOException;

    interface Snapshot {
        Map<String, String> entries();

        /** False if the store has changed since this snapshot. */
        boolean replaceWith(Map<String, String> entries) throws IOException;
    }
}
