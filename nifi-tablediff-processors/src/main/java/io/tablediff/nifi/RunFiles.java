package io.tablediff.nifi;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tablediff.diff.DiffReader;
import io.tablediff.diff.DiffRecord;
import io.tablediff.diff.DiffWriter;
import io.tablediff.engine.Failures;
import io.tablediff.guard.Basis;
import io.tablediff.guard.WriteGuard;
import io.tablediff.io.Json;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffException;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import io.tablediff.repair.FixScript;
import io.tablediff.repair.FixSpool;
import io.tablediff.repair.RepairTable;
import io.tablediff.repair.RepairTables;
import io.tablediff.report.HtmlReport;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Cancellation;
import io.tablediff.summary.Coverage;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.TableSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.Relationship;

/** Makes the files of an ended run from the differences of its chunks. */
record RunFiles(Task task, RunSummary summary, List<FlowFile> differences, Map<String, TableSummary> tables) {
    RunFiles(Task task, RunSummary summary, List<FlowFile> differences) {
        this(
                task,
                summary,
                differences,
                summary.tables().stream()
                        .collect(Collectors.toMap(TableSummary::table, table -> table, (one, other) -> one)));
    }

    /** All differences in one file, which is what a reviewer edits and ApplyRowFixes takes. */
    void emitDifferences() {
        FlowFile merged = task.session()
                .write(
                        create("differences.jsonl", Attributes.JSON_LINES),
                        out -> differences.forEach(chunk -> append(chunk, out)));
        task.session()
                .transfer(
                        task.session().putAttribute(merged, Attributes.RECORDS, Long.toString(records(differences))),
                        ReportDiffRuns.FILES);
    }

    /**
     * A script needs the target's catalog. If that is out of reach the run's other files still go out.
     *
     * @param report fed on the way, since reading the records is much of the work
     * @return whether the scripts were made, and so the report has had every record
     */
    boolean emitScripts(HtmlReport report) {
        SyncPolicy policy = task.engine().policy();

        List<FlowFile> scripts = new ArrayList<>();
        try (FixSpool fixes = new FixSpool()) {
            RepairTables described = new RepairTables(
                    task.sessions(), () -> task.engine().cache().databases(task.sessions(), summary.run()));
            differences.forEach(chunk -> FixFiles.open(
                    task, chunk, in -> described.read(in, feed(report, chunk)).forEachRemaining(fixes::add)));
            for (Side side : FixScript.sides(fixes, policy)) {
                scripts.add(create(FixScript.filename(side), Attributes.SQL));
                task.session()
                        .write(
                                scripts.getLast(),
                                out -> new FixScript(task.sessions(), policy, side, out)
                                        .write(fixes, this::refuseWrites, table -> refuseDeletes(table, fixes)));
            }
            task.session().transfer(scripts, ReportDiffRuns.FILES);
            return true;
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            task.session().remove(scripts);
            problem(
                    "fix.error.txt",
                    "The fix script of run " + summary.run() + " cannot be written. " + Failures.describe(e),
                    e);
            return false;
        }
    }

    /** Reads no database. Differences that cannot be read cost the report its details, and nothing else. */
    HtmlReport readReport(boolean rowValues) {
        HtmlReport report = new HtmlReport(summary, rowValues);
        for (FlowFile flowFile : differences) {
            try {
                FixFiles.open(
                        task,
                        flowFile,
                        in -> new DiffReader(in, task.sessions()::admitLargeRows)
                                .forEachRemaining(feed(report, flowFile)));
            } catch (DiffException e) {
                task.log().warn("The report lacks some differences of {}", flowFile, e);
            }
        }
        return report;
    }

    void emitReport(HtmlReport report) {
        task.session()
                .transfer(
                        task.session().write(create("report.html", "text/html"), report::write), ReportDiffRuns.REPORT);
    }

    void emit(Relationship relationship, String filename, String mimeType, String content) {
        task.session().transfer(task.write(create(filename, mimeType), content), relationship);
    }

    void problem(String filename, String cause, Throwable error) {
        task.fail(List.of(task.write(create(filename, Attributes.TEXT), cause + "\n")), cause, error);
    }

    static long records(List<FlowFile> differences) {
        return differences.stream()
                .mapToLong(chunk -> Attributes.number(chunk, Attributes.RECORDS))
                .sum();
    }

    /** Where the guard cannot count the tables for itself later, each record is told what the run has counted. */
    private void append(FlowFile chunk, OutputStream out) {
        TableSummary table = tables.get(chunk.getAttribute(Attributes.TABLE));
        if (table == null || table.targetOnly() == 0 || table.coverage() == Coverage.FULL) {
            task.session().exportTo(chunk, out);
            return;
        }
        FixFiles.open(task, chunk, in -> {
            try (JsonGenerator json = DiffWriter.open(out);
                    MappingIterator<ObjectNode> lines = Json.MAPPER
                            .readerFor(ObjectNode.class)
                            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readValues(in)) {
                while (lines.hasNextValue()) {
                    ObjectNode line = lines.nextValue();
                    ObjectNode origin = line.withObjectProperty("origin");
                    if (origin.has("guardRows") || !table.fullyCompared()) {
                        origin.putPOJO("guardRows", Basis.of(table).stored());
                    }
                    json.writeTree(line);
                    json.writeRaw('\n');
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Consumer<DiffRecord> feed(HtmlReport report, FlowFile chunk) {
        return report.forChunk(
                chunk.getAttribute(Attributes.TABLE), Attributes.chunkId(chunk).chunk());
    }

    private Optional<String> refuseWrites(RepairTable table) {
        return Optional.ofNullable(tables.get(table.label()))
                .flatMap(new WriteGuard(task.engine().policy())::refuseUpdates);
    }

    private Optional<String> refuseDeletes(RepairTable table, FixSpool fixes) {
        TableSummary totals = tables.get(table.label());
        // The records of a chunk that was compared again can be more than were counted.
        return totals == null || fixes.count(table, DiffKind.TARGET_ONLY) > totals.targetOnly()
                ? Optional.of("The run has no total for these rows, so none is deleted")
                : new WriteGuard(task.engine().policy()).refuseDeletes(totals);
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
                Attributes.COVERAGE,
                summary.covered().label(),
                Attributes.FILENAME,
                filename,
                Attributes.MIME_TYPE,
                mimeType));
        return task.session().putAllAttributes(task.session().create(), attributes);
    }
}
