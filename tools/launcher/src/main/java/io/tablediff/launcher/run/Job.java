package io.tablediff.launcher.run;

import java.io.IOException;
import java.util.Optional;

/** What one command has a flow do. */
public interface Job {
    /** Works to the end and fills the folder. The job's id is returned. However this ends, the flow is stopped. */
    String execute(ResultFolder results, RunListener listener) throws IOException;

    /** What was written to the databases, also after a failure. Empty if nothing was. */
    Optional<Receipt> receipt();
}
