package io.tablediff.report;

import io.tablediff.connection.Sessions;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.plan.Layout;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TablePlan;
import io.tablediff.repair.Preflight;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Column;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.strategy.TableComparer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How a table would be compared, told before any run. */
public record PlanPreview(TablePlan plan) {
    /** Tries the columns and filters on both sides, and throws if the table could not end as equal. */
    public String verify(Sessions sessions, Optional<ChangeBaseline> changes, SyncPolicy policy) {
        sessions.onBoth(this::readNoRows);
        List<SchemaDifference> differences =
                SchemaDifference.of(plan.settings().table().label(), plan.match());
        SchemaDifference.uncompared(differences).ifPresent(cause -> {
            throw new DiffException(cause);
        });
        plan.shortfall().ifPresent(cause -> {
            throw new DiffException(cause);
        });
        RangeSplitter splitter = new RangeSplitter(plan);
        List<String> sentences = new ArrayList<>(List.of(
                plan.match().keyed()
                        ? "Key: " + String.join(", ", plan.layout().key())
                        : "No key, so rows are compared by their number of copies",
                index(),
                chunks(splitter),
                "Rows of " + Words.count(plan.match().pairs().size(), "column") + " are "
                        + new TableComparer(plan, 0).hashing().description()));
        changes.ifPresent(survey -> sentences.add(survey.obstacle(plan, "")
                .map(cause -> "Every run compares all rows, as " + cause)
                .orElse("Later runs compare only the changed rows")));
        if (!differences.isEmpty()) {
            sentences.add(SchemaDifference.describe(differences));
        }
        sentences.addAll(Preflight.preview(sessions, plan.match(), policy));
        sessions.release();
        return String.join(". ", sentences);
    }

    /** The database checks the right to each column, and the filter's names and syntax, all the same. */
    private List<Boolean> readNoRows(Session session) {
        Side side = session.side();
        return session.query(
                Sql.of(
                        "SELECT ",
                        Sql.join(
                                ", ",
                                plan.match().columns(side).stream()
                                        .map(Column::quoted)
                                        .toList()),
                        " FROM ",
                        plan.match().table(side).quoted(),
                        Sql.where(plan.filter(side), Sql.of("1 = 0"))),
                row -> true);
    }

    private String index() {
        Layout layout = plan.layout();
        Both<String> indexes = layout.indexes();
        if (indexes == null) {
            return plan.partitionCount() > 0 ? "Cut by Partition Conditions" : "No index serves both sides";
        }
        return "Index: " + indexes.source() + (indexes.same() ? "" : " and " + indexes.target()) + " on "
                + String.join(", ", layout.rangeColumns());
    }

    private String chunks(RangeSplitter splitter) {
        long rows = plan.layout().estimatedRows();
        if (!plan.ranged()) {
            return Words.count(Math.max(1, plan.partitionCount()), "chunk");
        }
        return rows == 0
                ? "Chunks of " + Words.count(splitter.chunkRows(0), "row") + "; the statistics give no row count"
                : "About " + Words.count(rows, "row") + " in "
                        + Words.count(Math.ceilDiv(rows, splitter.chunkRows(0)), "chunk");
    }
}
