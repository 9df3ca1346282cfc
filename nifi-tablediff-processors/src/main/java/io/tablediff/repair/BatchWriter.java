package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Striped;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Outcome;
import io.tablediff.model.Row;
import io.tablediff.plan.TableMatch;
import io.tablediff.sql.Access;
import io.tablediff.sql.Column;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies a batch in one transaction: lock, check both sides, write, read back, save the undo records, commit. */
final class BatchWriter {
    /** Without a unique constraint, only a lock of our own stops two threads from both inserting a missing row. */
    private static final Striped<Lock> UNENFORCED_TABLES = Striped.lock(64);

    private static final int CONTENTION_TRIES = 6;

    private final Sessions sessions;
    private final RepairOptions options;
    private final RepairLog log;
    private final Function<Edit, Optional<String>> veto;
    private final Set<Edit> numbered =
            new TreeSet<>(Comparator.comparing(edit -> edit.written().name() + " " + edit.database()));
    private long applied;

    /** The veto gives the reason why an edit must not be written, if there is one. */
    BatchWriter(Sessions sessions, RepairOptions options, RepairLog log, Function<Edit, Optional<String>> veto) {
        this.sessions = sessions;
        this.options = options;
        this.log = log;
        this.veto = veto;
    }

    long applied() {
        return applied;
    }

    /**
     * A failed batch is halved until the bad row stands alone.
     *
     * @param isolateConflicts false to let the whole batch wait as soon as one row has to
     */
    void apply(List<FixOrder.Unit> units, boolean isolateConflicts, Consumer<Fix> waiting) {
        List<Edit> edits = units.stream().flatMap(unit -> unit.edits().stream()).toList();
        try {
            transactWithRetries(edits);
        } catch (DatabaseException | RowException e) {
            if (e.isTransient()) {
                throw e;
            }
            DatabaseException.Cause cause =
                    e instanceof DatabaseException database ? database.reason() : DatabaseException.Cause.OTHER;
            boolean conflict =
                    cause == DatabaseException.Cause.CONFLICT || (e instanceof RowException row && row.isConflict());
            if (units.size() > 1 && cause != DatabaseException.Cause.REFUSED && (isolateConflicts || !conflict)) {
                Lists.partition(units, Math.ceilDiv(units.size(), 2))
                        .forEach(half -> apply(half, isolateConflicts, waiting));
                return;
            }
            String reason = String.valueOf(e.getMessage());
            edits.stream()
                    .flatMap(edit -> edit.fixes().stream())
                    .forEach(
                            conflict
                                    ? fix -> waiting.accept(fix.because(reason))
                                    : fix -> log.unapplied(fix, Outcome.FAILED, reason));
        }
    }

    /** Reports each sequence that would hand out a value which an inserted row now holds. */
    void reportSequences() {
        for (Edit edit : numbered) {
            Session session = sessions.on(edit.database());
            for (Column column : edit.written().columns().stream()
                    .filter(column -> column.is(Column.Trait.IDENTITY))
                    .toList()) {
                session.dialect()
                        .catalog()
                        .lastIdentity(session, edit.written(), column)
                        .ifPresent(last -> {
                            BigDecimal highest = session.query(
                                            Sql.of(
                                                    "SELECT COALESCE(MAX(",
                                                    column.quoted(),
                                                    "), 0) FROM ",
                                                    edit.written().quoted()),
                                            row -> row.getBigDecimal(1))
                                    .getFirst();
                            if (highest.compareTo(last) > 0) {
                                log.note(
                                        edit.table(),
                                        "The sequence of column " + column.name() + " in the " + edit.database()
                                                + " is behind its rows; move it past the highest value before rows are added there");
                            }
                        });
            }
        }
        numbered.clear();
    }

    private void transactWithRetries(List<Edit> edits) {
        Session session = sessions.on(
                edits.getFirst().database(),
                options.dryRun() ? Access.READ : options.propagate() ? Access.WRITE : Access.WRITE_LOCALLY);
        List<Lock> locks = Lists.newArrayList(UNENFORCED_TABLES.bulkGet(firstOfEachTable(edits)
                .filter(edit -> !edit.table().match().enforcesKey(edit.side()))
                .map(edit -> edit.written().name())
                .toList()));
        locks.forEach(Lock::lock);
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    transact(session, edits);
                    return;
                } catch (DatabaseException | RowException e) {
                    session.rollback();
                    if (attempt == CONTENTION_TRIES
                            || !(e instanceof DatabaseException database
                                    && database.reason() == DatabaseException.Cause.CONTENTION)) {
                        throw e;
                    }
                    sessions.cancellation()
                            .sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(10L << attempt)));
                }
            }
        } finally {
            locks.forEach(Lock::unlock);
        }
    }

    private void transact(Session session, List<Edit> edits) {
        // Heard only once the transaction has ended, since a batch that fails is done again in halves.
        List<Runnable> news = new ArrayList<>();
        Map<Edit, LockedRow> due = new LinkedHashMap<>();
        for (List<Edit> ofTable : Edit.byTable(edits)) {
            for (LockedRow locked : LockedRow.of(sessions, ofTable, !options.dryRun())) {
                judge(locked).ifPresentOrElse(news::add, () -> due.put(locked.edit(), locked));
            }
        }
        List<Edit> written = List.copyOf(due.keySet());
        StepWriter writer = new StepWriter(sessions, session, options.allowCascades());
        FixOrder.of(sessions, written)
                .forEach(unit -> unit.steps().forEach(step -> writer.add(step, requireNonNull(due.get(step.edit())))));
        writer.flush();
        List<Fix> undo = new ArrayList<>();
        for (List<Edit> ofTable : Edit.byTable(written)) {
            List<LockedRow> rows =
                    ofTable.stream().map(edit -> requireNonNull(due.get(edit))).toList();
            undo.addAll(readBack(session, rows));
            news.add(() -> announce(rows));
        }
        if (undo.isEmpty()) {
            session.rollback();
        } else {
            log.undo(undo);
            session.commit();
        }
        news.forEach(Runnable::run);
    }

    /** The report for an edit that is not to be written. */
    private Optional<Runnable> judge(LockedRow locked) {
        Edit edit = locked.edit();
        BiFunction<Outcome, String, Runnable> report =
                (outcome, reason) -> () -> edit.fixes().forEach(fix -> log.unapplied(fix, outcome, reason));
        Optional<String> unsafe = edit.written().transactional()
                ? Optional.empty()
                : Optional.of("The " + edit.database()
                        + " table has no transactions, so a repair could not be checked or taken back");
        return locked.skip()
                .map(outcome -> report.apply(
                        outcome,
                        outcome == Outcome.ALREADY_RIGHT
                                ? "The row is right already"
                                : "The row has changed since it was compared"))
                .or(() -> veto.apply(edit)
                        .or(edit::obstacle)
                        .or(() -> unsafe)
                        .map(reason -> report.apply(Outcome.FAILED, reason)))
                .or(() -> options.dryRun()
                        ? Optional.of(report.apply(Outcome.DRY_RUN, "Dry Run is on"))
                        : Optional.empty());
    }

    /** Returns the undo records. */
    private static List<Fix> readBack(Session session, List<LockedRow> rows) {
        Edit first = rows.getFirst().edit();
        TableMatch match = first.table().match();
        Map<Row, List<Row>> stored = first.table()
                .lookup(first.side())
                .find(
                        session,
                        rows.stream().map(locked -> locked.edit().row()).toList(),
                        match.keyed() ? List.of() : match.uncompared(first.side()),
                        "");
        List<Fix> undo = new ArrayList<>();
        for (LockedRow locked : rows) {
            List<Row> copies = stored.getOrDefault(locked.edit().row().identity(match), List.of());
            locked.flaw(copies).ifPresent(flaw -> {
                throw new RowException(flaw, false);
            });
            undo.addAll(locked.undo(copies));
        }
        return undo;
    }

    private void announce(List<LockedRow> rows) {
        List<Fix> fixes = new ArrayList<>();
        for (LockedRow locked : rows) {
            List<Fix> all = locked.edit().fixes();
            all.subList(0, all.size() - locked.count())
                    .forEach(fix -> log.unapplied(fix, Outcome.ALREADY_RIGHT, "The row is right already"));
            fixes.addAll(locked.applied());
        }
        rows.stream()
                .map(LockedRow::edit)
                .filter(edit -> edit.before() == null)
                .findFirst()
                .ifPresent(numbered::add);
        applied += fixes.size();
        log.applied(fixes, rows.getFirst().edit().database());
    }

    private static Stream<Edit> firstOfEachTable(List<Edit> edits) {
        return Edit.byTable(edits).stream().map(List::getFirst);
    }
}
