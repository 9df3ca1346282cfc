package io.tablediff.run;

import java.util.ArrayList;
import java.util.List;

/** The checkpoint's entry for the run as a whole. */
@Stored
final class RunHeader {
    String id = "";
    long startedAt;
    int tables;

    /** The fingerprint of the two databases. */
    String databases = "";

    /** The processor that started the run, and a fingerprint of its settings before any FlowFile's attributes. */
    String generator = "";

    String configuration = "";

    /** The service instance that last started or resumed the run. */
    String instance = "";

    /** While true, others leave the planning to the generator. */
    boolean generating;

    /** Whether Full Run Every has the marks ignored. */
    boolean fullRun;

    long beat;

    /** How long nothing has worked on the run since it last got ahead. */
    long idleMillis;

    long settledChunks;
    long resumedChunks;
    long differences;
    List<String> notes = new ArrayList<>();
}
