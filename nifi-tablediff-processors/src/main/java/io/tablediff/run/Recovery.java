package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;

/** What a run does when it hears that its FlowFiles are gone. */
final class Recovery {
    private Recovery() {}

    /** Has the work issued again. A repair that its operator has stopped in between waits for a trigger instead. */
    static void recover(RunHeader header, Agenda agenda, Event.WorkLost lost) {
        Set<Integer> inWave = agenda.tablesInWave();
        List<ChunkRun> chunks = agenda.tables().values().stream()
                .flatMap(table -> table.chunks.values().stream())
                .filter(chunk -> lost.chunks() && (chunk.state != ChunkState.REPAIRING || lost.fixes()))
                .toList();
        // Fixes that are not due yet are not missed yet.
        List<ParkedFixes> parked = agenda.tables().entrySet().stream()
                .filter(table -> lost.fixes()
                        && (inWave.contains(table.getKey()) || table.getValue().hasHeldFixesDue()))
                .map(table -> requireNonNull(table.getValue().repair).parked)
                .toList();
        header.generating = false;
        if (header.permission == Permission.FULL) {
            chunks.forEach(chunk -> chunk.state = ChunkState.LOST);
            parked.forEach(ParkedFixes::lose);
        } else if (!chunks.isEmpty()
                || !parked.isEmpty()
                || (lost.fixes() && header.permission == Permission.QUEUED_WORK)) {
            header.permission = Permission.SUSPENDED;
        }
    }
}
