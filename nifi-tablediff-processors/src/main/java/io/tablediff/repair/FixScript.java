package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Column;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes fixes as a script for one database's own client. Each statement touches its row only if that is as it was seen. */
public final class FixScript {
    private static final long WINDOW_BYTES = 64 << 20;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Sessions sessions;
    private final SyncPolicy policy;
    private final Side database;
    private final Writer out;

    public FixScript(Sessions sessions, SyncPolicy policy, Side database, OutputStream out) {
        this.sessions = sessions;
        this.policy = policy;
        this.database = database;
        this.out = new BufferedWriter(
                new OutputStreamWriter(new BufferedOutputStream(out, BUFFER_BYTES), StandardCharsets.UTF_8));
    }

    /** The databases that get a script. */
    public static List<Side> sides(FixSpool fixes, SyncPolicy policy) {
        boolean intoSource = policy.insertIntoSource()
                && fixes.tables().stream().anyMatch(table -> fixes.count(table, DiffKind.TARGET_ONLY) > 0);
        return intoSource ? List.of(Side.TARGET, Side.SOURCE) : List.of(Side.TARGET);
    }

    public static String filename(Side database) {
        return database == Side.TARGET ? "fix.sql" : "fix-source.sql";
    }

    /**
     * Statements that the policy or the guard holds back are written as comments.
     *
     * @param refuseDeletes why a table's deletes must not run, if they must not
     */
    public void write(FixSpool fixes, Function<RepairTable, Optional<String>> refuseDeletes) throws IOException {
        comment("Mends the " + database + ". Rows that have changed since the comparison are left alone.");
        if (!fixes.tables().isEmpty()) {
            writeTransaction(fixes, refuseDeletes);
        }
        out.flush();
    }

    private void writeTransaction(FixSpool fixes, Function<RepairTable, Optional<String>> refuseDeletes)
            throws IOException {
        Dialect dialect =
                fixes.tables().iterator().next().match().table(database).dialect();
        for (String statement : dialect.writes().scriptOpening()) {
            out.write(statement + ";\n");
        }
        Map<RepairTable, Optional<String>> refusals = Maps.toMap(fixes.tables(), refuseDeletes::apply);
        SyncPolicy everything = new SyncPolicy(true, true, !policy.insertIntoSource(), policy.insertIntoSource(), 100);
        FixWindows windows = new FixWindows(sessions, everything, fixes.read(sessions), WINDOW_BYTES, 1);
        while (windows.hasNext()) {
            List<Edit> due = new ArrayList<>();
            for (Edit edit : Edit.byDatabase(windows.next(), everything).getOrDefault(database, List.of())) {
                Optional<String> obstacle =
                        Preflight.hazard(edit.table()).or(edit::obstacle).or(() -> beyondScripts(edit));
                Optional<String> held = policy.writtenSide(edit.row().kind()).isEmpty()
                        ? Optional.of("The sync policy leaves this row")
                        : edit.after() == null ? requireNonNull(refusals.get(edit.table())) : Optional.empty();
                if (obstacle.isPresent()) {
                    comment(edit.table().label() + " " + edit.fixes().getFirst().describeKey() + ": " + obstacle.get());
                } else if (held.isPresent()) {
                    print("-- " + oneLine(held.get()) + ": ");
                    statements(Step.whole(edit))
                            .forEach(sql -> Sql.of(sql, ";").render(dialect::literal, text -> print(oneLine(text))));
                    print("\n");
                } else {
                    due.add(edit);
                }
            }
            for (FixOrder.Unit unit : FixOrder.of(sessions, due)) {
                for (Step step : unit.steps()) {
                    statements(step).forEach(sql -> print(dialect, step, Sql.of(sql, ";\n")));
                }
            }
        }
        out.write("COMMIT;\n");
    }

    private Optional<String> beyondScripts(Edit edit) {
        TableMatch match = edit.table().match();
        if (edit.before() == null) {
            return match.uncompared(edit.side()).stream()
                    .filter(Column::needsValue)
                    .findFirst()
                    .map(column -> "The insert needs a value for " + column.name() + ", which is not compared");
        }
        boolean someCopies = !match.keyed()
                && edit.copiesAfter() > 0
                && edit.written()
                        .dialect()
                        .writes()
                        .deleteOne(edit.written(), Sql.EMPTY)
                        .isEmpty();
        return someCopies
                ? Optional.of("This database has no statement that deletes only some of several identical rows")
                : Optional.empty();
    }

    private Stream<Sql> statements(Step step) {
        Edit edit = step.edit();
        long copies = edit.row().copies(edit.side());
        long count = Math.max(1, Math.abs(edit.copiesAfter() - copies));
        if (step.from() != null && step.to() != null && step.assigned().isEmpty()) {
            return Stream.empty();
        }
        return LongStream.range(0, count)
                .mapToObj(done -> statement(step, step.from() == null ? copies + done : copies - done));
    }

    private Sql statement(Step step, long copies) {
        Table table = step.edit().written();
        FixSql sql = FixSql.of(step.edit());
        Row from = step.from();
        Row row = requireNonNull(from == null ? step.to() : from);
        Sql same = sql.match().keyed() ? sql.hasKey(row) : sql.isExactly(row, List.of());
        Sql hasCopies = counts(Sql.of("SELECT COUNT(*) AS n FROM ", table.quoted(), " WHERE ", same), copies);
        if (from == null) {
            return Sql.of(
                    sql.insertInto(List.of()),
                    " SELECT ",
                    sql.values(row, List.of()),
                    table.dialect().fromOneRow(),
                    " WHERE ",
                    hasCopies);
        }
        List<Sql> conditions =
                Lists.newArrayList(sql.isExactly(from, List.of()), sql.match().keyed() ? Sql.EMPTY : hasCopies);
        Cascades.setOffBy(sessions, step, false)
                .forEach(key -> conditions.add(counts(Cascades.countChildren(table, key, same), 0)));
        Sql condition = Sql.and(conditions);
        if (step.to() != null) {
            return sql.update(step, condition);
        }
        return sql.match().keyed()
                ? sql.delete(condition)
                : table.dialect().writes().deleteOne(table, condition).orElse(sql.delete(condition));
    }

    /** MySQL reads the table that it writes only through a derived table. */
    private static Sql counts(Sql count, long expected) {
        return Sql.of("(SELECT n FROM (", count, ") counted) = " + expected);
    }

    private void comment(String text) {
        print("-- " + oneLine(text) + "\n");
    }

    /** A line break in a name or value would end a comment and make the rest run. */
    private static String oneLine(String text) {
        return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
    }

    /** In one piece, which is quicker, unless that would take much memory. */
    private void print(Dialect dialect, Step step, Sql statement) {
        if (step.edit().row().bytes() > BUFFER_BYTES) {
            statement.render(dialect::literal, this::print);
        } else {
            print(statement.render(dialect::literal));
        }
    }

    private void print(String text) {
        try {
            out.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
