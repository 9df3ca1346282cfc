package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.model.Mark;
import io.tablediff.model.Outcome;
import io.tablediff.model.Side;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.Layout;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TablePair;
import io.tablediff.settings.Comparison;
import io.tablediff.sql.KeyRange;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a live run from a checkpoint of format version 1, which held every table and had flags in place of states. */
public final class RunVersion1 {
    private final Map<String, String> entries;

    private RunVersion1(Map<String, String> entries) {
        this.entries = entries;
    }

    /** The tables that had ended are then in {@link Run#takeFinished}. */
    public static Optional<Run> read(Map<String, String> entries) {
        return entries.containsKey("active") ? Optional.of(new RunVersion1(entries).run()) : Optional.empty();
    }

    private Run run() {
        JsonNode active = entry("active");
        ChangeBaseline baseline = value(entry("survey"), ChangeBaseline.class, null);
        RunHeader header = new RunHeader();
        header.instance = active.path("instance").asText();
        header.configuration = active.path("configuration").asText();
        header.admitted = active.path("tables").asInt();
        header.settledChunks = active.path("settledChunks").asLong();
        header.resumedChunks = active.path("resumedChunks").asLong();
        header.firstComparedAt = active.path("startedAt").asLong();
        header.resumed = true;
        active.path("notes").forEach(note -> header.note(note.asText()));
        NavigableMap<Integer, TableRun> tables = new TreeMap<>();
        for (int number = 0; number < header.admitted; number++) {
            TableRun table = table(number, baseline);
            tables.put(number, table);
            if (table.repair != null) {
                header.mode = Mode.REPAIR;
            } else if (table.totals.found.total() > 0 && header.mode == Mode.UNDECIDED) {
                header.mode = Mode.COMPARE;
            }
        }
        entries.keySet().stream().filter(key -> key.startsWith("chunk.")).forEach(key -> addChunk(entry(key), tables));
        List<TablePair> pairs = tables.values().stream().map(TableRun::pair).toList();
        RunSpec spec = new RunSpec(
                active.path("id").asText(),
                active.path("startedAt").asLong(),
                Json.MAPPER.convertValue(entry("comparison"), Comparison.class),
                active.path("databases").asText(),
                null,
                active.path("generator").asText(),
                pairs.size(),
                Json.fingerprint(pairs),
                pairs,
                List.of(),
                baseline,
                active.path("fullRun").asBoolean(),
                new Both<>("", ""));
        Run run = new Run(spec, header, tables);
        run.advance();
        return run;
    }

    private TableRun table(int number, @Nullable ChangeBaseline baseline) {
        JsonNode old = entry("table." + number);
        TableRun table = new TableRun();
        table.pair = value(old.path("pair"), TablePair.class, null);
        table.cursor = value(entry("plan." + number), TableRun.Cursor.class, null);
        table.nextChunk = old.path("chunks").asInt() + old.path("sweeps").asInt();
        table.totals = totals(old);
        if (old.has("schema")) {
            // A table that had ended kept only the fingerprint of its layout.
            Layout ended = new Layout(old.path("schema").asText(), List.of(), List.of(), null, Side.SOURCE, 0, null);
            Mark since = baseline == null
                    ? null
                    : baseline.usable().get(old.path("since").asText());
            table.facts = new TableFacts(
                    requireNonNull(value(old.path("layout"), Layout.class, ended)),
                    0,
                    old.path("filtered").asBoolean(),
                    null,
                    since == null
                            ? null
                            : new ChangeWindow(since, requireNonNull(baseline).history()),
                    0);
        }
        if (old.has("repairs")) {
            table.repair = repair(old, entry("parked." + number), table.totals);
        }
        if (!old.has("layout") && table.cursor == null) {
            table.state = TableState.DONE;
            if (table.repair != null) {
                table.repair.closeParked(Outcome.UNFINISHED, table.totals);
            }
        }
        return table;
    }

    private static TableTotals totals(JsonNode old) {
        TableTotals totals = new TableTotals();
        totals.chunks = old.path("chunks").asInt();
        totals.sourceRows = old.path("sourceRows").asLong();
        totals.targetRows = old.path("targetRows").asLong();
        totals.unstable = old.path("unstable").asLong();
        totals.found = requireNonNull(value(old.path("found"), Counts.class, Counts.NONE));
        totals.recorded = totals.found.total();
        totals.anyCompared = totals.sourceRows + totals.targetRows + totals.recorded > 0;
        totals.earlierRounds = old.path("earlierRounds").asInt();
        totals.guardSourceRows = old.path("guardSourceRows").asLong();
        totals.guardTargetRows = old.path("guardTargetRows").asLong();
        totals.stoppedBy = old.path("stoppedBy").asText();
        totals.partial = old.has("stoppedBy");
        totals.failed = old.path("failed").asBoolean();
        totals.repairError = old.path("error").asText();
        totals.shortfall = old.path("uncomparedColumns").asText();
        totals.schemaDifferences = List.of(requireNonNull(
                value(old.path("schemaDifferences"), SchemaDifference[].class, new SchemaDifference[0])));
        old.path("notes").forEach(note -> totals.note(note.asText()));
        return totals;
    }

    /** Version 1 took every row without an outcome for right. Here such rows are owed, and a sweep looks at them. */
    private static TableRepair repair(JsonNode old, JsonNode parked, TableTotals totals) {
        TableRepair repair = new TableRepair();
        totals.outcomes = requireNonNull(value(old.path("repairs"), Tally.class, Tally.NONE));
        Counts owed = totals.found.minus(totals.outcomes.total());
        repair.parked.account.owe(owed);
        repair.parked.untracked = owed.total() > 0;
        repair.parked.waiting = requireNonNull(value(parked.path("bits"), NumberSet.class, new NumberSet()));
        repair.unresolved = Span.ALL;
        return repair;
    }

    private static void addChunk(JsonNode old, Map<Integer, TableRun> tables) {
        ChunkRun chunk = new ChunkRun();
        chunk.attempt = old.path("attempt").asInt();
        chunk.range = requireNonNull(value(old.path("range"), KeyRange.class, KeyRange.ALL));
        chunk.partition = value(old.path("partition"), Integer.class, null);
        chunk.sweep = old.path("sweep").asBoolean();
        chunk.pooled = old.path("counted").asBoolean();
        chunk.account = chunk.pooled ? new FixAccount() : null;
        if (old.path("lost").asBoolean()) {
            chunk.state = ChunkState.LOST;
        } else if (old.path("repairing").asBoolean()) {
            chunk.state = ChunkState.REPAIRING;
        }
        requireNonNull(tables.get(old.path("table").asInt()))
                .chunks
                .put(old.path("chunk").asInt(), chunk);
    }

    private JsonNode entry(String key) {
        String json = entries.get(key);
        return json == null ? Json.MAPPER.missingNode() : Json.read(json, JsonNode.class);
    }

    private static <T> @Nullable T value(JsonNode node, Class<T> type, @Nullable T absent) {
        return node.isMissingNode() ? absent : Json.MAPPER.convertValue(node, type);
    }
}
