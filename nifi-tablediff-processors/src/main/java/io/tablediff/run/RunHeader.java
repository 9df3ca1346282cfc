package io.tablediff.run;

import io.tablediff.summary.Coverage;
import io.tablediff.summary.Product;
import io.tablediff.summary.RunSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The part of a run that belongs to no table. */
@Stored
public final class RunHeader {
    RunState state = RunState.COMPARING;
    Mode mode = Mode.UNDECIDED;
    Permission permission = Permission.FULL;

    /** The last trigger: when it came, to which instance of the service, and the fingerprint of the generator's settings. */
    long triggeredAt;

    String instance = "";
    String configuration = "";

    /** While true, the workers leave the planning to the generator. */
    boolean generating;

    boolean crowded;

    /** Whether Max Differences is reached, so that tables which come later are not compared. */
    boolean capped;

    /** How many tables have been taken in. */
    int admitted;

    RunTotals totals = new RunTotals();
    IdleClock clock = new IdleClock();

    /** Rises with each sign of work, and with each sign of work that waits. Nodes watch them, and not each other's clocks. */
    long beat;

    long waits;

    long settledChunks;
    long resumedChunks;
    long firstComparedAt;
    boolean resumed;

    boolean hasWritten;
    boolean firedTriggers;

    /** Whether others were seen to write, and the longest that a difference took to heal by itself. */
    boolean live;

    long lagMillis;

    /** By component, its properties that are not at their default. */
    Map<String, Map<String, String>> settings = new TreeMap<>();

    List<String> notes = new ArrayList<>();

    public RunState state() {
        return state;
    }

    public Mode mode() {
        return mode;
    }

    public Permission permission() {
        return permission;
    }

    public String instance() {
        return instance;
    }

    public String configuration() {
        return configuration;
    }

    public boolean isGenerating() {
        return generating;
    }

    public int admitted() {
        return admitted;
    }

    public long beat() {
        return beat;
    }

    public long waits() {
        return waits;
    }

    public long settledChunks() {
        return settledChunks;
    }

    public boolean hasMovedSinceResume() {
        return resumedChunks < settledChunks;
    }

    public long idleMillis(long now) {
        return clock.idleAt(now);
    }

    public boolean hasWritten() {
        return hasWritten;
    }

    public boolean isLive() {
        return live;
    }

    public long lagMillis() {
        return lagMillis;
    }

    /** Empty if the component has not been running since the last trigger. */
    public Optional<Map<String, String>> settingsOf(String component) {
        return Optional.ofNullable(settings.get(component));
    }

    /** Without the tables, which have left the run one by one. */
    RunSummary summary(RunSpec spec, long now) {
        Map<String, String> changed = new TreeMap<>();
        settings.values().forEach(changed::putAll);
        boolean paused = (resumed || clock.interrupted) && firstComparedAt > 0;
        return new RunSummary(
                RunSummary.VERSION,
                Product.VERSION,
                spec.id(),
                totals.status,
                Objects.requireNonNullElse(totals.coverage, Coverage.NONE),
                spec.urls(),
                changed,
                spec.leftOut(),
                Instant.ofEpochMilli(spec.startedAt()).toString(),
                now - spec.startedAt(),
                resumedChunks,
                paused ? Instant.ofEpochMilli(firstComparedAt).toString() : null,
                null,
                List.copyOf(notes),
                List.of());
    }

    void note(String note) {
        if (!notes.contains(note)) {
            notes.add(note);
        }
    }

    /** A resumed run keeps the comparison that it began with, and so the generator's settings. */
    void trigger(Event.Resumed trigger, String generator, long now) {
        triggeredAt = now;
        instance = trigger.instance();
        configuration = trigger.configuration();
        settings.keySet().retainAll(Set.of(generator));
        settings.putAll(trigger.settings());
        permission = Permission.FULL;
        generating = true;
    }
}
