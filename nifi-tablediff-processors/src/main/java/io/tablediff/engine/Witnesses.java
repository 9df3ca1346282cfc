package io.tablediff.engine;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffKind;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.ChunkId;
import io.tablediff.run.RunSpec;
import io.tablediff.run.Witness;

/** Compares a table's first chunk once more. What has changed there since shows what has happened to the table. */
final class Witnesses {
    private Witnesses() {}

    /** The differences that the chunk has now. */
    static Counts compareAgain(Sessions sessions, RunSpec run, TableWork table, Witness witness) {
        Chunk chunk = new Chunk(
                new ChunkId(run.id(), 0, 0, 0),
                run.databases(),
                run.comparison(),
                table.plan().settings().table(),
                table.plan().layout(),
                witness.range(),
                witness.partition(),
                null,
                false,
                null);
        Multiset<DiffKind> kinds = EnumMultiset.create(DiffKind.class);
        table.comparer()
                .compare(
                        sessions,
                        chunk,
                        table.comparer().checksum(sessions, chunk),
                        (row, change) -> kinds.add(row.kind(), Ints.saturatedCast(row.records())));
        sessions.release();
        return Counts.of(kinds::count);
    }
}
