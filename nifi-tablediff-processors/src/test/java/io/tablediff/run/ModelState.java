package io.tablediff.run;

import io.tablediff.checkpoint.Checkpoint;
import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.checkpoint.RunReport;
import io.tablediff.checkpoint.StateStore;
import io.tablediff.summary.TableSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Holds a history's run: in memory, or behind the real codec in a state that fails now and then. */
final class ModelState {
    private static final boolean TRACE = Integer.getInteger("tablediff.histories", 0) == 1;

    static final Duration STALL_TIMEOUT = Duration.ofMinutes(30);

    private final SplittableRandom random;
    private final RunSpec spec;
    private final List<TableResult> results = new ArrayList<>();
    private final Run inMemory;
    private Map<String, String> entries = Map.of();
    private CheckpointStore store;
    private boolean crowded;
    long now = 1_000_000;

    ModelState(SplittableRandom random, RunSpec spec, boolean stored) {
        this.random = random;
        this.spec = spec;
        Run run = Run.begin(spec, new Event.Resumed("node", "", Map.of()), now);
        inMemory = stored ? null : run;
        if (stored) {
            restart();
            store.update(change -> {
                change.checkpoint().begin(Run.begin(spec, new Event.Resumed("node", "", Map.of()), now));
                return true;
            });
        }
    }

    /** Forgets all that is not stored. */
    void restart() {
        if (inMemory == null) {
            store = new CheckpointStore(this::load, () -> Instant.ofEpochMilli(now), STALL_TIMEOUT, warning -> {});
        }
    }

    void crowd(boolean full) {
        crowded = full;
        tell(new Event.Worked());
    }

    boolean tell(Event event) {
        if (TRACE) {
            System.out.println(event);
        }

        if (inMemory == null) {
            return store.tell(spec.id(), event);
        }
        inMemory.apply(new Event.Tick(STALL_TIMEOUT, crowded), now);
        boolean accepted = inMemory.apply(event, now);
        inMemory.takeFinished().forEach(table -> results.add(table.result()));
        return accepted;
    }

    /** Null once it has ended. */
    Run run() {
        if (inMemory == null) {
            return store.read(Checkpoint::run).orElse(null);
        }
        return inMemory.ending().isPresent() ? null : inMemory;
    }

    RunEnding ending() {
        return inMemory == null ? report().ending() : inMemory.ending().orElseThrow();
    }

    /** Of the first pass, by number. */
    List<TableSummary> tables() {
        return inMemory == null
                ? report().summary().tables()
                : results.stream()
                        .filter(result -> result.number() < spec.tables())
                        .sorted(Comparator.comparing(TableResult::number))
                        .map(TableResult::summary)
                        .toList();
    }

    private RunReport report() {
        return store.read(checkpoint -> checkpoint.outbox().report(spec.id())).orElseThrow();
    }

    private StateStore.Snapshot load() {
        Map<String, String> loaded = entries;
        return new StateStore.Snapshot() {
            @Override
            public Map<String, String> entries() {
                return loaded;
            }

            @Override
            public boolean replaceWith(Map<String, String> changed) {
                boolean won = random.nextInt(4) > 0;
                entries = won ? Map.copyOf(changed) : entries;
                return won;
            }
        };
    }
}
