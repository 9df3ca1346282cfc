package io.tablediff.launcher.run;

import java.util.Map;

/** Hears from a run while it lasts. */
public interface RunListener {
    /** A bulletin, or the error of a FlowFile on a failure route. Each is told once, without passwords. */
    void problem(String message);

    /** Progress costs requests to NiFi, so it is fetched only when this is true. */
    default boolean wantsProgress() {
        return false;
    }

    /** The attributes of the newest progress FlowFile. */
    default void progress(Map<String, String> attributes) {}
}
