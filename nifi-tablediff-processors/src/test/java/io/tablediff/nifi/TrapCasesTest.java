package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.model.Side;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import io.tablediff.testkit.TrapCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.nifi.avro.AvroReader;
import org.apache.nifi.avro.AvroRecordSetWriter;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.csv.CSVReader;
import org.apache.nifi.csv.CSVRecordSetWriter;
import org.apache.nifi.json.JsonRecordSetWriter;
import org.apache.nifi.json.JsonTreeReader;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The trap cases on the pairs that they list: found at three chunk sizes, and repaired in each way. */
class TrapCasesTest {
    /** If set, every pair tries every way. Otherwise each case takes two of its pairs and a way for each, in turn. */
    private static final boolean EXHAUSTIVE = Boolean.getBoolean("tablediff.exhaustive");

    private enum Way {
        AT_ONCE,
        SAVED_FILE,
        SCRIPT,
        CSV,
        AT_ONCE_IN_SMALL_CHUNKS,
        JSON,
        AVRO
    }

    @TempDir
    Path folder;

    static Stream<Arguments> cases() {
        List<Arguments> cases = new ArrayList<>();
        for (TrapCase trap : TrapCase.all()) {
            List<TrapCase.Pair> pairs = new ArrayList<>(
                    trap.pairs().stream().filter(TrapCase.Pair::isAvailable).toList());
            Collections.shuffle(pairs, new Random(trap.name().hashCode()));
            pairs.stream()
                    .filter(pair -> trap.name().matches(System.getProperty("tablediff.cases", ".*")))
                    .limit(EXHAUSTIVE ? pairs.size() : 2)
                    .forEach(pair -> cases.add(Arguments.of(trap.name(), pair.source(), pair.target(), cases.size())));
        }
        return cases.stream();
    }

    @ParameterizedTest(name = "{0} {1} to {2}")
    @MethodSource("cases")
    void isFoundAndRepaired(String name, Engine sourceEngine, Engine targetEngine, int turn) throws IOException {
        TrapCase trap = TrapCase.named(name);
        TestDatabase source = Scratch.emptied(sourceEngine, Side.SOURCE);
        source.execute(trap.sourceStatements(sourceEngine));
        List<Way> ways = EXHAUSTIVE ? List.of(Way.values()) : List.of(Way.values()[turn % Way.values().length]);
        TestDatabase target = Scratch.emptied(targetEngine, Side.TARGET);
        target.execute(trap.targetStatements(targetEngine));
        try (TestFlow flow = TestFlow.between(source, target)
                .set("Tables", name)
                .set(trap.settings())
                .withAllDeletes()) {
            long rows = assertFinds(trap, flow.compare());
            String smallest = Long.toString(Math.max(1, rows / 20));
            assertFinds(trap, flow.set("Chunk Size", smallest).compare());
            assertFinds(
                    trap,
                    flow.set("Chunk Size", Long.toString(Math.max(2, rows / 7))).compare());
            TrapCase.AfterRepair expected = trap.afterRepair(targetEngine).orElse(null);
            for (Way way : expected == null ? List.<Way>of() : ways) {
                if (way != ways.getFirst()) {
                    Scratch.emptied(targetEngine, Side.TARGET).execute(trap.targetStatements(targetEngine));
                }
                flow.set(
                        "Chunk Size",
                        way == Way.AT_ONCE_IN_SMALL_CHUNKS
                                ? smallest
                                : trap.settings().getOrDefault("Chunk Size", "50000"));
                String log = name + " " + way + " " + repair(way, flow, target, trap);
                assertThat(target.query(expected.query())).as("%s", log).isEqualTo(expected.rows());
                assertThat(flow.set("Chunk Size", "50000").compare().summary().status())
                        .as("%s", log)
                        .isIn(trap.repairMayFail() ? List.of(Status.EQUAL, Status.DIFFERENT) : List.of(Status.EQUAL));
            }
        }
    }

    /** Returns the number of rows. A case has several tables where some inherit from its own. */
    private static long assertFinds(TrapCase trap, FlowResult result) {
        List<TableSummary> tables = result.summary().tables();
        Counts found = tables.stream().map(TableSummary::differences).reduce(Counts.NONE, Counts::plus);
        assertThat(result.summary().status())
                .as("%s", tables)
                .isEqualTo(found.total() == 0 ? Status.EQUAL : Status.DIFFERENT);
        trap.expect()
                .byKind()
                .forEach((kind, keys) -> assertThat(result.keys(kind))
                        .as("%s %s", trap.name(), kind)
                        .containsExactlyInAnyOrderElementsOf(keys));
        assertThat(found)
                .isEqualTo(new Counts(
                        trap.expect().changed().size(),
                        trap.expect().sourceOnly().size(),
                        trap.expect().targetOnly().size()));
        return tables.stream().mapToLong(TableSummary::processedRows).sum();
    }

    /** Returns what would explain a failure. */
    private String repair(Way way, TestFlow flow, TestDatabase target, TrapCase trap) throws IOException {
        FlowResult result = switch (way) {
            case AT_ONCE, AT_ONCE_IN_SMALL_CHUNKS -> flow.repair();
            case SAVED_FILE -> flow.apply(flow.compare().file("differences.jsonl"));
            case CSV -> throughRecords(flow, new CSVRecordSetWriter(), new CSVReader());
            case JSON -> throughRecords(flow, new JsonRecordSetWriter(), new JsonTreeReader());
            case AVRO -> throughRecords(flow, new AvroRecordSetWriter(), new AvroReader());
            case SCRIPT -> flow.compare();
        };
        if (way == Way.SCRIPT) {
            Path script = Files.writeString(folder.resolve("fix.sql"), result.file("fix.sql"));
            try {
                target.runScript(script);
            } catch (IllegalStateException e) {
                assertThat(trap.repairMayFail())
                        .as("%s %s%n%s", trap.name(), e.getMessage(), result.file("fix.sql"))
                        .isTrue();
            }
            return result.file("fix.sql");
        }
        if (result.summary() != null && !trap.repairMayFail()) {
            assertThat(result.summary().status())
                    .as("%s %s", result.summary(), result.content("failed"))
                    .isEqualTo(Status.REPAIRED);
        }
        return result.errors() + result.content("failed") + result.content("skipped");
    }

    private static FlowResult throughRecords(TestFlow flow, ControllerService writer, ControllerService reader) {
        List<byte[]> files = flow.use("Record Writer", writer).compare().flowFiles("records").stream()
                .map(MockFlowFile::toByteArray)
                .toList();
        return flow.use("Record Reader", reader).apply("saved.records", files);
    }
}
