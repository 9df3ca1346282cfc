package io.tablediff.engine;

import io.tablediff.compare.TableProbes;
import io.tablediff.connection.Sessions;
import io.tablediff.guard.Basis;
import io.tablediff.guard.WriteGuard;
import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.model.Side;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.TablePair;
import io.tablediff.plan.TablePlan;
import io.tablediff.run.ChunkResult;
import io.tablediff.run.Event;
import io.tablediff.run.RunSpec;
import io.tablediff.run.TableFacts;
import io.tablediff.run.TableRun;
import io.tablediff.run.Witness;
import io.tablediff.summary.TableSummary;
import java.util.Optional;

/** Gets the {@link WriteGuard} its numbers in a live run, and looks at the source once more before writes go. */
record Guards(DiffEngine engine, Sessions sessions, String run) {
    /** What the run has on a table. The witness is the chunk that was compared first, if there is one. */
    private record Standing(
            RunSpec spec, TablePair pair, TableFacts facts, TableSummary totals, Optional<Witness> witness) {}

    /** The rows of a window or of a capped chunk say nothing of the table's size, so that is counted as far as needed. */
    Optional<Event> size(Chunk chunk, TablePlan plan, ChunkResult result) {
        Counts found = result.found();
        if ((chunk.window() == null && !result.capped()) || chunk.sweep() || found.total() == 0) {
            return Optional.empty();
        }
        Counts earlier = standing(chunk.id().table())
                .map(table -> table.totals().differences())
                .orElse(Counts.NONE);
        int needed = guard().rowsNeeded(earlier.plus(found));
        TableProbes probes = new TableProbes(sessions, plan);
        return needed == 0
                ? Optional.empty()
                : Optional.of(new Event.TableSized(
                        chunk.id().table(),
                        sessions.onBoth(session ->
                                probes.countUpTo(session.side(), session.side() == Side.SOURCE ? 1 : needed))));
    }

    /** Why no row of the table may be written. Judged once, when all its rows are compared, and kept in the run. */
    Optional<String> refuseWrites(int number) {
        boolean unjudged = engine.store()
                .readTable(run, number, table -> Optional.of(table.hasUnjudgedChanges()))
                .orElse(false);
        standing(number)
                .filter(table ->
                        unjudged && guard().weighsUpdates(table.totals().changed()))
                .ifPresent(table -> {
                    Optional<String> refusal = guard().refuseUpdates(table.totals())
                            .or(() -> replaced(number, table))
                            .or(() -> guard().refuseUpdates(
                                            projected(table).changed(),
                                            table.totals().rowsForGuard().target())
                                    .map(Guards::sinceCompared));
                    engine.store()
                            .tell(
                                    run,
                                    new Event.UpdatesJudged(
                                            number, table.totals().changed(), refusal.orElse(null)));
                });
        return engine.store().readTable(run, number, TableRun::refusal);
    }

    /** Why none of the table's extra rows may be deleted. */
    Optional<String> refuseDeletes(int number) {
        return standing(number)
                .flatMap(table -> guard().refuseDeletes(table.totals())
                        .or(() -> guard().guardsDeletes()
                                ? replaced(number, table).or(() -> refuseDeletesNow(table))
                                : Optional.empty()));
    }

    private Optional<String> refuseDeletesNow(Standing table) {
        long deletes = guard().weighsDeletes(table.totals().targetOnly())
                ? projected(table).targetOnly()
                : table.totals().targetOnly();
        long anySource = new TableProbes(sessions, work(table).plan()).countUpTo(Side.SOURCE, 1);
        return guard().refuseDeletes(
                        deletes,
                        new Basis.Counted(new Both<>(
                                anySource, table.totals().rowsForGuard().target())))
                .map(Guards::sinceCompared);
    }

    private Optional<String> replaced(int number, Standing table) {
        long then = table.facts().identity();
        return then == 0
                        || then
                                == TableIdentity.of(
                                        sessions,
                                        number,
                                        table.pair(),
                                        table.facts().layout().schema())
                ? Optional.empty()
                : Optional.of(
                        "The source or the target was replaced or emptied since it was compared, so the rest is not written");
    }

    /** The table's differences as they would be if it were compared now. */
    private Counts projected(Standing table) {
        Counts found = table.totals().differences();
        return table.witness()
                .map(witness -> WriteGuard.project(
                        found,
                        table.totals().targetRows(),
                        witness.found(),
                        Witnesses.compareAgain(sessions, table.spec(), work(table), witness),
                        witness.rows()))
                .orElse(found);
    }

    private static String sinceCompared(String refusal) {
        return "The source has changed since it was compared. " + refusal;
    }

    private Optional<Standing> standing(int number) {
        return engine.store()
                .readRun(
                        run,
                        live -> Optional.ofNullable(live.tables().get(number))
                                .flatMap(table -> table.facts()
                                        .map(facts -> new Standing(
                                                live.spec(), table.pair(), facts, table.summary(), table.witness()))));
    }

    private TableWork work(Standing table) {
        return engine.cache()
                .table(sessions, table.spec(), table.pair(), table.facts().layout());
    }

    private WriteGuard guard() {
        return new WriteGuard(engine.policy());
    }
}
