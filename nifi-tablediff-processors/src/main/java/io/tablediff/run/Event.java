package io.tablediff.run;

import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.plan.ChunkId;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TablePair;
import io.tablediff.sql.KeyRange;
import io.tablediff.summary.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that happened to a run. Each is safe to repeat, and is refused if it is about work that was replaced. */
public sealed interface Event {
    /** About one table. */
    sealed interface OfTable extends Event {
        int table();
    }

    /** About one attempt at an open chunk. */
    sealed interface OfChunk extends OfTable {
        ChunkId id();

        @Override
        default int table() {
            return id().table();
        }
    }

    /** About fixes that the run still expects. */
    sealed interface OfFixes extends OfTable {
        Fixes fixes();

        @Override
        default int table() {
            return fixes().table();
        }
    }

    /**
     * Comes before every other event, and from the watchdog. Ends a run that has been idle for too long.
     *
     * @param crowded whether the state is so large that the run must take on nothing new
     */
    record Tick(Duration stallTimeout, boolean crowded) implements Event {}

    /** A task is busy with the run, however long its query takes. */
    record Worked() implements Event {}

    /** Nothing works on the run, but a node has FlowFiles queued that it may yet get to. */
    record Waited() implements Event {}

    /** Nothing works on the run and no queue holds anything to do, so all that the stage was to do is gone. */
    record WorkLost(boolean chunks, boolean fixes) implements Event {}

    /** A trigger has taken an interrupted run up again. */
    record Resumed(String instance, String configuration, Map<String, Map<String, String>> settings) implements Event {}

    /** The generator has returned, and leaves the planning to the workers. */
    record GeneratorLeft() implements Event {}

    /** CompareAndBisect tells whether its fixes are connected. */
    record Wired(boolean repairs) implements Event {}

    /** A component tells its properties that are not at their default. */
    record SettingsTold(String component, Map<String, String> settings) implements Event {}

    /** A setting has changed that decides what is written. */
    record Reconfigured() implements Event {}

    /** A processor that the operator stopped at this time runs again. */
    record Restarted(long stoppedAt) implements Event {}

    /** Someone else writes to a database. The lag is the longest that a row took to heal by itself, or zero. */
    record WritesSeen(long lagMillis) implements Event {}

    record RunNoted(String note) implements Event {}

    /** The status is the best that the run can now have. */
    record Abandoned(String cause, Status status) implements Event {
        public Abandoned(String cause) {
            this(cause, Status.INCOMPLETE);
        }
    }

    /** The next tables of the selection, the first of which has this number. */
    record TablesAdmitted(int first, List<TablePair> tables) implements Event {}

    /** The identity that each table has now, by its number. */
    record RunConfirmed(Map<Integer, Long> identities) implements Event {}

    /** The shortfall, if there is one, says why the table can at best be incomplete. */
    record TablePlanned(
            int table,
            TableFacts facts,
            List<SchemaDifference> differences,
            @Nullable String shortfall) implements OfTable {}

    /** Counts only if it is the table's next chunk. */
    record ChunkOpened(
            int table, int chunk, KeyRange range, @Nullable Integer partition, boolean last) implements OfTable {}

    /** While it was planned or confirmed. */
    record TableFailed(int table, String cause) implements OfTable {}

    record TableNoted(int table, String note) implements OfTable {}

    /** The least that a table holds, where the run compares only some of its rows. */
    record TableSized(int table, Both<Long> rows) implements OfTable {}

    /** The guard has judged this many changed rows. Without a refusal they may be written. */
    record UpdatesJudged(int table, long changed, @Nullable String refusal) implements OfTable {}

    /** The doubt, if there is one, says why the table's verdict does not hold any more. */
    record TableConfirmed(int table, @Nullable String doubt) implements OfTable {}

    /** Names the lost attempt. The chunk is then issued under the next. */
    record ChunkReissued(ChunkId id) implements OfChunk {}

    /** Comes before the chunk's FlowFiles are committed, so that no repair can lower its counts. */
    record ChunkCompared(ChunkId id, ChunkResult result, boolean fixesConnected) implements OfChunk {}

    /** The FlowFile with the chunk's differences is committed. */
    record ChunkDelivered(ChunkId id) implements OfChunk {}

    record ChunkFailed(ChunkId id, String cause) implements OfChunk {}

    /** A task is about to commit, or has stopped. If this is refused, it must roll back. */
    record Writing(Fixes fixes, String task, WriteProgress writes, boolean firesTriggers) implements OfFixes {}

    /** The chunk's fixes are put aside untried. */
    record FixesHeld(Fixes fixes) implements OfFixes {}

    /**
     * A task has been through the fixes, and its FlowFiles are committed.
     *
     * @param waiting the rows that it queued again
     * @param dropped the rows that it could neither write nor queue, which a sweep must find again
     * @param error why some rows failed, if they share a cause
     */
    record FixesTried(
            Fixes fixes,
            String task,
            Tally outcomes,
            Counts waiting,
            Counts dropped,
            @Nullable String error) implements OfFixes {}

    /** The fixes could not be tried at all. */
    record FixesFailed(Fixes fixes, String cause) implements OfFixes {}
}
