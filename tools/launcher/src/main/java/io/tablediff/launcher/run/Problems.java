package io.tablediff.launcher.run;

import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.nifi.Bulletin;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.FlowStatus;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Passes on what goes wrong in a flow from now on, and gives up on a flow that cannot get ahead. */
final class Problems {
    private static final int MOST_PROBLEMS = 20;
    private static final int MOST_CRASHES = 10;

    private final Flow flow;
    private final Secrets secrets;
    private final RunListener listener;
    private final Set<String> told = new HashSet<>();
    private long lastBulletin = -1;
    private int crashes;

    Problems(Flow flow, Secrets secrets, RunListener listener) throws IOException {
        this.flow = flow;
        this.secrets = secrets;
        this.listener = listener;
        flow.bulletinsAfter(lastBulletin).forEach(earlier -> lastBulletin = earlier.id());
    }

    /** Tells the bulletins and the errors on the failure routes, and gives the latter. */
    List<String> tellAll(FlowStatus status) throws IOException {
        tellBulletins();
        List<String> errors = status.peek("failure", MOST_PROBLEMS).stream()
                .map(attributes -> attributes.getOrDefault("tablediff.error", ""))
                .toList();
        errors.forEach(this::tell);
        return errors.stream().map(secrets::hide).toList();
    }

    void tellBulletins() throws IOException {
        for (Bulletin bulletin : flow.bulletinsAfter(lastBulletin)) {
            lastBulletin = bulletin.id();
            tell(bulletin.message());
            if (bulletin.source().equals(Run.WRITER) && bulletin.level().equals("ERROR")) {
                throw new LauncherException("The results could not be saved: " + bulletin.message());
            }
            // NiFi's words for an exception that escaped a processor, which it then tries again for ever.
            if (bulletin.message().matches("(?s)(Processing (halted|failed)|Failed to properly initialize).*")
                    && ++crashes >= MOST_CRASHES) {
                throw new LauncherException(bulletin.source() + " keeps failing: " + bulletin.message());
            }
        }
    }

    private void tell(String message) {
        if (!message.isEmpty()
                && told.size() < MOST_PROBLEMS
                && told.stream().noneMatch(earlier -> earlier.contains(message))) {
            told.add(message);
            listener.problem(secrets.hide(message));
        }
    }
}
