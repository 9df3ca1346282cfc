package io.tablediff.checkpoint;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import io.tablediff.run.Run;
import io.tablediff.run.RunHeader;
import io.tablediff.run.RunSpec;
import io.tablediff.run.RunVersion1;
import io.tablediff.run.TableRun;
import io.tablediff.summary.RunSummary;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns a checkpoint into the entries of NiFi's state and back. docs/architecture.md lists the keys. */
final class CheckpointCodec {
    private static final String VERSION_KEY = "version";
    private static final String VERSION = "2";
    private static final String ACTIVITY = "activity";
    private static final String RUN = "run";
    private static final String SPEC = "spec";
    private static final String TABLES = "table.";
    private static final String PAGES = "results.";
    private static final String ENDED = "ended.";
    private static final String UNREPORTED = "unreported";

    /** A state value holds at most 65,535 bytes, so a longer one goes on under its key with this and a number. */
    private static final String CONTINUED = "-continued-";

    private static final int LONGEST_VALUE = 60_000;

    /** In ASCII, so that a value's length is its size, and it can be cut anywhere. */
    private static final ObjectWriter WRITER = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    /** The text of the values that never change, which are most of the bytes. */
    private final LoadingCache<Record, String> texts =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(CheckpointCodec::write));

    static int bytes(Map<String, String> entries) {
        return entries.entrySet().stream()
                .mapToInt(entry -> entry.getKey().length() + entry.getValue().length())
                .sum();
    }

    Map<String, String> encode(Checkpoint checkpoint) {
        Map<String, String> entries = new HashMap<>();
        Run run = checkpoint.run;
        if (run != null) {
            put(entries, SPEC, texts.getUnchecked(run.spec()));
            put(entries, RUN, write(run.header()));
            run.tables().forEach((number, table) -> put(entries, TABLES + number, write(table)));
        }
        if (run != null || checkpoint.triggers > 0) {
            entries.put(
                    ACTIVITY,
                    write(new Activity(
                            checkpoint.triggers,
                            checkpoint.triggeredRun,
                            run == null ? null : run.spec().id(),
                            run == null ? null : run.header().settledChunks())));
        }
        BiConsumer<String, Record> putRecord = (key, value) -> put(entries, key, texts.getUnchecked(value));
        checkpoint.outbox.pages.forEach((name, page) -> putRecord.accept(PAGES + name, page));
        checkpoint.outbox.ended.forEach((id, ended) -> putRecord.accept(ENDED + id, ended));
        Optional.ofNullable(checkpoint.outbox.dropped).ifPresent(dropped -> putRecord.accept(UNREPORTED, dropped));
        checkpoint.marks.groups.forEach(putRecord);
        checkpoint.savedWrites.entries.forEach(putRecord);
        if (!entries.isEmpty()) {
            entries.put(VERSION_KEY, VERSION);
        }
        return entries;
    }

    Checkpoint decode(Map<String, String> stored) {
        String version = stored.isEmpty() ? VERSION : String.valueOf(stored.get(VERSION_KEY));
        if (!version.equals(VERSION) && !version.equals("1")) {
            throw new DiffException("The checkpoint has format version " + version
                    + ", and this release reads up to version " + VERSION + ". Upgrade, or clear the service's state");
        }
        Checkpoint checkpoint = new Checkpoint();
        checkpoint.marks.groups.putAll(readAll(stored, Marks.PREFIX, Marks.Group.class));
        for (SavedWrites.Kind kind : SavedWrites.Kind.values()) {
            checkpoint.savedWrites.entries.putAll(readAll(stored, kind.prefix(), SavedWrites.Entry.class));
        }
        if (!version.equals(VERSION)) {
            readVersion1(stored, checkpoint);
            return checkpoint;
        }
        readAll(stored, PAGES, ResultPage.class)
                .values()
                .forEach(page -> checkpoint.outbox.pages.put(page.name(), page));
        readAll(stored, ENDED, ReportOutbox.Ended.class)
                .values()
                .forEach(ended -> checkpoint.outbox.ended.put(ended.run(), ended));
        checkpoint.outbox.dropped =
                read(stored, UNREPORTED, ReportOutbox.Dropped.class).orElse(null);
        read(stored, ACTIVITY, Activity.class).ifPresent(activity -> {
            checkpoint.triggers = activity.triggers();
            checkpoint.triggeredRun = activity.triggeredRun();
        });
        read(stored, SPEC, RunSpec.class).ifPresent(spec -> {
            NavigableMap<Integer, TableRun> tables = new TreeMap<>();
            readAll(stored, TABLES, TableRun.class)
                    .forEach((key, table) -> tables.put(Integer.valueOf(key.substring(TABLES.length())), table));
            checkpoint.run = new Run(spec, read(stored, RUN, RunHeader.class).orElseThrow(), tables);
        });
        return checkpoint;
    }

    /** Version 1 kept each unreported summary whole, packed and cut into {@code summary.<run>.0}, {@code .1} and so on. */
    private static void readVersion1(Map<String, String> stored, Checkpoint checkpoint) {
        for (String key : stored.keySet()) {
            if (key.startsWith("summary.") && key.endsWith(".0")) {
                String prefix = key.substring(0, key.length() - 1);
                String packed = IntStream.iterate(0, piece -> stored.containsKey(prefix + piece), piece -> piece + 1)
                        .mapToObj(piece -> Json.read(requireNonNull(stored.get(prefix + piece)), String.class))
                        .collect(Collectors.joining());
                checkpoint.outbox.adopt(ResultPage.unpack(packed, RunSummary.class));
            }
        }
        RunVersion1.read(stored).ifPresent(run -> {
            checkpoint.run = run;
            checkpoint.collect(run, run.spec().startedAt());
        });
    }

    private static void put(Map<String, String> entries, String key, String json) {
        for (int piece = 0; piece * LONGEST_VALUE < json.length(); piece++) {
            entries.put(
                    piece == 0 ? key : key + CONTINUED + piece,
                    json.substring(piece * LONGEST_VALUE, Math.min(json.length(), (piece + 1) * LONGEST_VALUE)));
        }
    }

    private static <T> Optional<T> read(Map<String, String> stored, String key, Class<T> type) {
        if (!stored.containsKey(key)) {
            return Optional.empty();
        }
        StringBuilder json = new StringBuilder(stored.get(key));
        for (int piece = 1; stored.containsKey(key + CONTINUED + piece); piece++) {
            json.append(stored.get(key + CONTINUED + piece));
        }
        return Optional.of(Json.read(json.toString(), type));
    }

    private static <T> Map<String, T> readAll(Map<String, String> stored, String prefix, Class<T> type) {
        return Maps.toMap(
                Sets.filter(stored.keySet(), key -> key.startsWith(prefix) && !key.contains(CONTINUED)),
                key -> read(stored, key, type).orElseThrow());
    }

    private static String write(Object value) {
        try {
            return WRITER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
