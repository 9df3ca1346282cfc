package io.tablediff.checkpoint;

import com.google.common.base.Preconditions;
import io.tablediff.run.Event;
import io.tablediff.run.FinishedTable;
import io.tablediff.run.Permission;
import io.tablediff.run.Run;
import io.tablediff.run.RunEnding;
import io.tablediff.summary.RunSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a service keeps: at most one live run, and what outlives runs. Like the run, it has no I/O and no clock. */
public final class Checkpoint {
    final Marks marks = new Marks();
    final ReportOutbox outbox = new ReportOutbox();
    final SavedWrites savedWrites = new SavedWrites();

    @Nullable
    Run run;

    long triggers;

    @Nullable
    String triggeredRun;

    private final List<String> warnings = new ArrayList<>();

    public Optional<Run> run() {
        return Optional.ofNullable(run);
    }

    /** Empty unless this is the live run. */
    public Optional<Run> run(String id) {
        return run().filter(live -> live.spec().id().equals(id));
    }

    public Marks marks() {
        return marks;
    }

    public ReportOutbox outbox() {
        return outbox;
    }

    public SavedWrites savedWrites() {
        return savedWrites;
    }

    public void begin(Run begun) {
        Preconditions.checkState(run == null);
        run = begun;
        triggered(begun.spec().id());
    }

    /** The run of a trigger that could not start one. A live run stays as it is. */
    public void refuse(RunSummary failed) {
        outbox.end(new RunEnding(failed, 0, 0, 0, null, true)).forEach(warnings::add);
        triggered(failed.run());
    }

    /** False if the run is over or refuses the event. */
    public boolean apply(String id, Event event, long now) {
        Run live = run(id).orElse(null);
        if (live == null) {
            return false;
        }
        Permission before = live.header().permission();
        boolean accepted = live.apply(event, now);
        if (accepted && event instanceof Event.Resumed) {
            triggered(id);
        }
        if (before != Permission.SUSPENDED && live.header().permission() == Permission.SUSPENDED) {
            warnings.add("Run [" + id + "] writes nothing more until GenerateChunkRanges is triggered again, as "
                    + (event instanceof Event.WorkLost
                            ? "it was stopped and its FlowFiles are gone"
                            : "its settings have changed"));
        }
        collect(live, now);
        return accepted;
    }

    /** Takes over what has left the run. */
    void collect(Run live, long now) {
        List<FinishedTable> finished = live.takeFinished();
        outbox.add(live.spec().id(), finished).forEach(warnings::add);
        marks.finish(live.spec(), finished).forEach(note -> live.apply(new Event.RunNoted(note), now));
        live.ending().ifPresent(ending -> {
            marks.endRun(live.spec(), ending);
            if (ending.abandoned()) {
                warnings.add("Run [" + live.spec().id() + "] ends as "
                        + ending.summary().status().label() + ". "
                        + String.join(". ", ending.summary().notes()));
            }
            warnings.addAll(outbox.end(ending));
            run = null;
        });
    }

    /** What the operator should hear of the changes since the last call. */
    List<String> takeWarnings() {
        List<String> taken = List.copyOf(warnings);
        warnings.clear();
        return taken;
    }

    private void triggered(String id) {
        triggers++;
        triggeredRun = id;
    }
}
