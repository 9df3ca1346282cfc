package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import io.tablediff.compare.DiffReader;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.model.SyncPolicy;
import io.tablediff.plan.ChunkId;
import io.tablediff.repair.FixScript;
import io.tablediff.repair.FixSpool;
import io.tablediff.repair.RepairTables;
import io.tablediff.report.HtmlReport;
import io.tablediff.run.Failures;
import io.tablediff.run.RunSummary;
import io.tablediff.run.TableSummary;
import io.tablediff.sql.Cancellation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.Relationship;

/** Makes the files of an ended run from the differences of its chunks. */
record RunFiles(Task task, RunSummary summary, List<FlowFile> differences) {

    /** All differences in one file, which is what a reviewer edits and ApplyRowFixes takes. */
    void emitDifferences() {
        FlowFile merged = task.session()
                .write(
                        create("differences.jsonl", Attributes.JSON_LINES),
                        out -> differences.forEach(chunk -> task.session().exportTo(chunk, out)));
        task.session()
                .transfer(
                        task.session().putAttribute(merged, Attributes.RECORDS, Long.toString(records())),
                        ReportDiffRuns.FILES);
    }

    /** A script needs the target's catalog. If that is out of reach the run's other files still go out. */
    void emitScripts() {
        SyncPolicy policy = task.runs().policy();
        Map<String, TableSummary> tables = summary.tables().stream()
                .collect(Collectors.toMap(TableSummary::table, table -> table, (one, other) -> one));
        List<FlowFile> scripts = new ArrayList<>();
        try (FixSpool fixes = new FixSpool()) {
            RepairTables described = new RepairTables(
                    task.sessions(),
                    () -> task.runs()
                            .tables()
                            .databases(task.sessions(), summary.run())
                            .identities());
            differences.forEach(
                    chunk -> FixFiles.read(task, chunk, described, all -> all.forEachRemaining(fixes::add)));
            for (Side side : FixScript.sides(fixes, policy)) {
                scripts.add(create(FixScript.filename(side), Attributes.SQL));
                task.session()
                        .write(
                                scripts.getLast(),
                                out -> new FixScript(task.sessions(), policy, side, out)
                                        .write(
                                                fixes,
                                                table -> requireNonNull(tables.get(table.label()))
                                                        .refuseDeletes(policy)));
            }
            task.session().transfer(scripts, ReportDiffRuns.FILES);
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException e) {
            task.session().remove(scripts);
            problem(
                    "fix.error.txt",
                    "The fix script of run " + summary.run() + " cannot be written. " + Failures.describe(e),
                    e);
        }
    }

    /** Reads no database. Differences that cannot be read cost the report its details, and nothing else. */
    void emitReport(boolean rowValues) {
        HtmlReport report = new HtmlReport(summary, rowValues);
        for (FlowFile flowFile : differences) {
            ChunkId id = Attributes.chunkId(flowFile);
            try {
                FixFiles.open(
                        task,
                        flowFile,
                        in -> report.add(id.table(), id.chunk(), new DiffReader(in, task.sessions()::admitLargeRows)));
            } catch (DiffException e) {
                task.log().warn("The report lacks some differences of {}", flowFile, e);
            }
        }
        task.session()
                .transfer(
                        task.session().write(create("report.html", "text/html"), report::write), ReportDiffRuns.REPORT);
    }

    void emit(Relationship relationship, String filename, String mimeType, String content) {
        task.session().transfer(task.write(create(filename, mimeType), content), relationship);
    }

    void problem(String filename, String cause, RuntimeException error) {
        task.fail(List.of(task.write(create(filename, Attributes.TEXT), cause + "\n")), cause, error);
    }

    long records() {
        return differences.stream()
                .mapToLong(chunk -> Attributes.number(chunk, Attributes.RECORDS))
                .sum();
    }

    private FlowFile create(String filename, String mimeType) {
        Map<String, String> attributes = new HashMap<>(Attributes.counts(
                summary.tables().stream().map(TableSummary::differences).reduce(Counts.NONE, Counts::plus)));
        attributes.remove(Attributes.RECORDS);
        attributes.putAll(Map.of(
                Attributes.RUN,
                summary.run(),
                Attributes.STATUS,
                summary.status().label(),
                Attributes.FILENAME,
                filename,
                Attributes.MIME_TYPE,
                mimeType));
        return task.session().putAllAttributes(task.session().create(), attributes);
    }
}
