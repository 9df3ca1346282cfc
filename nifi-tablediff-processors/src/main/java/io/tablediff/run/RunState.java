package io.tablediff.run;

import com.google.common.base.Utf8;
import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import io.tablediff.model.Row;
import io.tablediff.settings.Comparison;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A working copy of the checkpoint. Each entry is a small JSON value, parsed when first asked for and written back if it
 * was changed. A run has ended when no plan, chunk or parked entry is left.
 */
final class RunState {
    /** Named to sort first, since NiFi shows only the first 500 entries and the launcher looks for this one. */
    static final Key<RunHeader> RUN = new Key<>("active", RunHeader.class);

    static final Key<Comparison> COMPARISON = new Key<>("comparison", Comparison.class);
    static final String TABLES = "table.";
    static final String PLANS = "plan.";
    static final String CHUNKS = "chunk.";
    static final String PARKED = "parked.";

    private static final String VERSION_KEY = "version";
    private static final String VERSION = "1";

    private final Map<String, String> stored;
    private final Map<String, Optional<Object>> touched = new LinkedHashMap<>();

    record Key<T>(String name, Class<T> type) {}

    /** Where the planning of a table stands. */
    record PlanCursor(int next, @Nullable Row after) {}

    RunState(Map<String, String> stored) {
        if (!stored.isEmpty() && !VERSION.equals(stored.get(VERSION_KEY))) {
            throw new DiffException("The checkpoint has format version " + stored.get(VERSION_KEY)
                    + ", and this release reads version " + VERSION + ". Upgrade, or clear the service's state");
        }
        this.stored = stored;
    }

    static Key<TableProgress> table(int table) {
        return new Key<>(TABLES + table, TableProgress.class);
    }

    static Key<PlanCursor> plan(int table) {
        return new Key<>(PLANS + table, PlanCursor.class);
    }

    static Key<OpenChunk> chunk(int table, int chunk) {
        return new Key<>(CHUNKS + table + "." + chunk, OpenChunk.class);
    }

    static Key<ParkedChunks> parked(int table) {
        return new Key<>(PARKED + table, ParkedChunks.class);
    }

    <T> Optional<T> find(Key<T> key) {
        return touched.computeIfAbsent(
                        key.name(),
                        name -> Optional.ofNullable(stored.get(name)).map(json -> Json.read(json, key.type())))
                .map(key.type()::cast);
    }

    <T> T get(Key<T> key) {
        return find(key).orElseThrow();
    }

    <T> void put(Key<T> key, T value) {
        touched.put(key.name(), Optional.of(value));
    }

    void remove(String name) {
        touched.put(name, Optional.empty());
    }

    List<String> names(String prefix) {
        Stream<String> untouched =
                stored.keySet().stream().filter(name -> name.startsWith(prefix) && !touched.containsKey(name));
        return Stream.concat(
                        untouched,
                        touched.entrySet().stream()
                                .filter(entry -> entry.getKey().startsWith(prefix)
                                        && entry.getValue().isPresent())
                                .map(Map.Entry::getKey))
                .toList();
    }

    /** The tables that have an entry with this prefix, in order. */
    List<Integer> tablesWith(String prefix) {
        return names(prefix).stream()
                .map(name -> Integer.valueOf(name.substring(prefix.length())))
                .sorted()
                .toList();
    }

    List<OpenChunk> chunks(String prefix) {
        return names(prefix).stream()
                .map(name -> get(new Key<>(name, OpenChunk.class)))
                .toList();
    }

    boolean isRun(String id) {
        return find(RUN).filter(run -> run.id.equals(id)).isPresent();
    }

    /** Roughly the stored size of the entries with this prefix. */
    int bytes(String prefix) {
        return stored.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .mapToInt(entry -> entry.getKey().length() + Utf8.encodedLength(entry.getValue()))
                .sum();
    }

    /** Empty if nothing has changed. Any change moves the run's beat on, which tells other nodes that it is alive. */
    Optional<Map<String, String>> changedEntries() {
        Map<String, @Nullable String> changes = new HashMap<>();
        touched.forEach((name, value) -> {
            String json = value.map(Json::write).orElse(null);
            if (!Objects.equals(json, stored.get(name))) {
                changes.put(name, json);
            }
        });
        if (changes.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> entries = new HashMap<>(stored);
        changes.forEach((name, json) -> entries.compute(name, (same, old) -> json));
        entries.put(VERSION_KEY, VERSION);
        find(RUN).ifPresent(run -> {
            run.beat++;
            entries.put(RUN.name(), Json.write(run));
        });
        return Optional.of(entries);
    }
}
