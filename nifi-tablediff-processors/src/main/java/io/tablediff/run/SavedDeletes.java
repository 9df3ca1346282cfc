package io.tablediff.run;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Origin;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.repair.RepairOptions;
import io.tablediff.repair.RepairTable;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds the delete guard across the saved files of one run, on any thread or node. */
public final class SavedDeletes {
    private static final String ENTRIES = "deletes.";
    private static final int MOST_ENTRIES = 200;
    private static final int MOST_FILES = 20;

    private final Checkpoint checkpoint;
    private final SyncPolicy policy;

    @Stored
    static final class Entry {
        long at;
        long targetRows;
        long deletes;

        /** The files counted last, so that one that is fed in again is not counted twice. */
        List<Long> files = new ArrayList<>();
    }

    SavedDeletes(Checkpoint checkpoint, SyncPolicy policy) {
        this.checkpoint = checkpoint;
        this.policy = policy;
    }

    /** Books the deletes, or says why they must not be applied. The hash tells one file from another. */
    public Optional<String> book(
            Sessions sessions, RepairTable table, long deletes, long fileHash, RepairOptions options) {
        if (policy.maxDeletePercent() >= 100) {
            return Optional.empty();
        }
        Both<Long> compared = table.origin().guardRows();
        if (Origin.UNKNOWN_ROWS.equals(compared)) {
            return Optional.of(
                    "The records are from a filtered chunk or an unfinished table, so the delete guard has no total and no row is deleted. Use the differences.jsonl of a finished run, or set Max Delete Percent to 100");
        }
        Both<Long> rows = sessions.onBoth(session -> Math.min(
                compared == null ? Long.MAX_VALUE : compared.on(session.side()),
                session.queryLong(Sql.of(
                        "SELECT COUNT(*) FROM ",
                        table.match().table(session.side()).quoted()))));
        RunState.Key<Entry> key = new RunState.Key<>(ENTRIES + Json.fingerprint(table.origin()), Entry.class);
        return checkpoint.update(state -> {
            Entry entry = state.find(key).orElseGet(Entry::new);
            long total = entry.deletes + (entry.files.contains(fileHash) ? 0 : deletes);
            long targetRows = entry.at == 0 ? rows.target() : entry.targetRows;
            Optional<String> refusal = policy.refuseDeletes(total, rows.source(), targetRows);
            if (refusal.isEmpty() && !options.dryRun() && total != entry.deletes) {
                entry.at = System.currentTimeMillis();
                entry.targetRows = targetRows;
                entry.deletes = total;
                entry.files = Stream.concat(Stream.of(fileHash), entry.files.stream())
                        .limit(MOST_FILES)
                        .toList();
                state.put(key, entry);
                state.names(ENTRIES).stream()
                        .sorted(Comparator.comparing(name -> -state.get(new RunState.Key<>(name, Entry.class)).at))
                        .skip(MOST_ENTRIES)
                        .forEach(state::remove);
            }
            return refusal;
        });
    }
}
