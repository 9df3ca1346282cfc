package io.tablediff.engine;

import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.model.DiffException;
import io.tablediff.run.Event;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Tells the run whether this node works on it, and notices when nobody does. If no node has anything queued either, the
 * run's FlowFiles are gone, through a crash, a dead node or an emptied queue.
 */
public final class Watchdog {
    private static final long TICK_MILLIS = 500;
    private static final Duration WAITING_BEAT = Duration.ofMillis(1_500);
    static final Duration SHORTEST_WAIT = Duration.ofSeconds(4);
    private static final int MOST_DOUBLINGS = 5;

    private final CheckpointStore store;
    private final Components components;
    private final AtomicInteger tasks = new AtomicInteger();
    private final AtomicBoolean touched = new AtomicBoolean();

    // What the run looked like at the last tick, and since when, in System.nanoTime.
    private Pulse seen = new Pulse("", 0, 0, 0);
    private long workedAt;
    private long heardAt;
    private int fruitlessRecoveries;

    private record Pulse(String run, long beat, long waits, long settledChunks) {}

    /** Ends a task. */
    public interface Activity extends AutoCloseable {
        @Override
        void close();
    }

    Watchdog(CheckpointStore store, Components components) {
        this.store = store;
        this.components = components;
    }

    /** Keeps the run alive until closed, however long a query takes. */
    public Activity working() {
        tasks.incrementAndGet();
        return tasks::decrementAndGet;
    }

    /** Keeps the run alive for a moment, for work that is known to be waiting for its time. */
    public void touch() {
        touched.set(true);
    }

    /**
     * Watches until the executor is closed. The first tick comes at once, so that a checkpoint of an earlier release is
     * brought up to date before anybody reads it.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own errors and ends with the executor.
    public ExecutorService start(Consumer<String> warnings) {
        watch(warnings);
        ScheduledExecutorService ticking = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("TableDiff watchdog").factory());
        ticking.scheduleWithFixedDelay(() -> watch(warnings), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        return ticking;
    }

    /** Anything that escaped would end the schedule, and with it recovery and the Stall Timeout. */
    private void watch(Consumer<String> warnings) {
        try {
            tick().ifPresent(warnings);
        } catch (DiffException expected) {
            // The processors report a checkpoint that is out of reach.
        } catch (RuntimeException | Error e) {
            warnings.accept("Cannot watch the run, and trying again: " + e);
        }
    }

    /** Returns what the operator should hear. */
    private Optional<String> tick() {
        boolean busy = touched.getAndSet(false) || tasks.get() > 0;
        Pulse pulse = store.read(checkpoint -> checkpoint
                        .run()
                        .map(run -> new Pulse(
                                run.spec().id(),
                                run.header().beat(),
                                run.header().waits(),
                                run.header().settledChunks())))
                .orElse(null);
        if (pulse == null) {
            return Optional.empty();
        }
        Optional<Event> event = observe(pulse, busy, System.nanoTime());
        // Also without an event, since the update lets a run that has stalled end.
        return store.update(change -> change.checkpoint().run(pulse.run()).flatMap(run -> {
            int lostBefore = run.agenda().lostChunks().size();
            if (run.header().beat() == pulse.beat()) {
                event.ifPresent(news -> change.tell(pulse.run(), news));
            }
            int lost = run.agenda().lostChunks().size() - lostBefore;
            return lost <= 0
                    ? Optional.empty()
                    : Optional.of("Run [" + pulse.run() + "] lost [" + lost + "] chunks, which are issued again");
        }));
    }

    private Optional<Event> observe(Pulse pulse, boolean busy, long now) {
        Pulse before = seen;
        seen = pulse;
        boolean sameRun = pulse.run().equals(before.run());
        if (!sameRun || pulse.settledChunks() != before.settledChunks()) {
            fruitlessRecoveries = 0;
        }
        if (!pulse.equals(before)) {
            heardAt = now;
        }
        if (!sameRun || pulse.beat() != before.beat()) {
            workedAt = now;
            return Optional.empty();
        }
        if (busy) {
            return Optional.of(new Event.Worked());
        }
        if (!components.areIdleSince(workedAt)) {
            return now - heardAt > WAITING_BEAT.toNanos() ? Optional.of(new Event.Waited()) : Optional.empty();
        }
        if (now - heardAt < SHORTEST_WAIT.toNanos() << Math.min(fruitlessRecoveries / 2, MOST_DOUBLINGS)) {
            return Optional.empty();
        }
        // What waits for a stopped processor is not lost.
        boolean comparing =
                components.isRunning(Components.Stage.CHECKSUM) && components.isRunning(Components.Stage.COMPARE);
        fruitlessRecoveries += comparing ? 1 : 0;
        return Optional.of(new Event.WorkLost(comparing, comparing && components.isRunning(Components.Stage.REPAIR)));
    }
}
