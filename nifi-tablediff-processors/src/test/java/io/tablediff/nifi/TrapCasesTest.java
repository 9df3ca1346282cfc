package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.run.Status;
import io.tablediff.run.TableSummary;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import io.tablediff.testkit.TrapCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.nifi.avro.AvroReader;
import org.apache.nifi.avro.AvroRecordSetWriter;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.csv.CSVReader;
import org.apache.nifi.csv.CSVRecordSetWriter;
import org.apache.nifi.json.JsonRecordSetWriter;
import org.apache.nifi.json.JsonTreeReader;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every trap case on every pair that it lists: found at three chunk sizes, and repaired in each way. */
class TrapCasesTest {
    /** Each pair tries all ways if this is set, and otherwise one in turn. */
    private static final boolean ALL_WAYS = Boolean.getBoolean("tablediff.allWays");

    private static final Map<String, TestDatabase> DATABASES = new HashMap<>();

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
            trap.pairs().stream()
                    .filter(pair -> pair.source().isAvailable()
                            && pair.target().isAvailable()
                            && trap.name().matches(System.getProperty("tablediff.cases", ".*")))
                    .forEach(pair -> cases.add(Arguments.of(trap.name(), pair.source(), pair.target(), cases.size())));
        }
        return cases.stream();
    }

    @ParameterizedTest(name = "{0} {1} to {2}")
    @MethodSource("cases")
    void isFoundAndRepaired(String name, Engine sourceEngine, Engine targetEngine, int turn) throws IOException {
        TrapCase trap = TrapCase.named(name);
        TestDatabase source = DATABASES.computeIfAbsent(sourceEngine.id(), id -> sourceEngine.createDatabase());
        if (DATABASES.putIfAbsent(name + sourceEngine, source) == null) {
            source.execute(trap.sourceStatements(sourceEngine));
        }
        List<Way> ways = ALL_WAYS && trap.afterRepair(targetEngine).isPresent()
                ? List.of(Way.values())
                : List.of(Way.values()[turn % Way.values().length]);
        for (Way way : ways) {
            try (TestDatabase target = targetEngine.createDatabase();
                    TestFlow flow = TestFlow.between(source, target)) {
                target.execute(trap.targetStatements(targetEngine));
                flow.set("Tables", name).set(trap.settings()).withAllDeletes();
                String asItStands = trap.settings().getOrDefault("Chunk Size", "50000");
                long rows = assertFinds(trap, flow.compare()).processedRows();
                String smallest = Long.toString(Math.max(1, rows / 20));
                if (way == ways.getFirst()) {
                    assertFinds(trap, flow.set("Chunk Size", smallest).compare());
                    assertFinds(
                            trap,
                            flow.set("Chunk Size", Long.toString(Math.max(2, rows / 7)))
                                    .compare());
                }
                if (trap.afterRepair(targetEngine).isPresent()) {
                    String log = way + " "
                            + repair(
                                    way,
                                    flow.set("Chunk Size", way == Way.AT_ONCE_IN_SMALL_CHUNKS ? smallest : asItStands),
                                    target,
                                    trap);
                    assertThat(target.query(
                                    trap.afterRepair(targetEngine).orElseThrow().query()))
                            .as("%s %s>%s %s", name, sourceEngine, targetEngine, log)
                            .isEqualTo(
                                    trap.afterRepair(targetEngine).orElseThrow().rows());
                    assertThat(flow.compare().table().status())
                            .as(name + " " + log)
                            .isIn(
                                    trap.repairMayFail()
                                            ? List.of(Status.EQUAL, Status.DIFFERENT)
                                            : List.of(Status.EQUAL));
                }
            }
        }
    }

    @AfterAll
    static void dropDatabases() {
        Set.copyOf(DATABASES.values()).forEach(TestDatabase::close);
    }

    private static TableSummary assertFinds(TrapCase trap, FlowResult result) {
        TableSummary table = result.table();
        assertThat(table.status()).as("%s", table).isIn(Status.EQUAL, Status.DIFFERENT);
        trap.expect()
                .byKind()
                .forEach((kind, keys) -> assertThat(result.keys(kind))
                        .as("%s %s", trap.name(), kind)
                        .containsExactlyInAnyOrderElementsOf(keys));
        assertThat(table.differences())
                .isEqualTo(new Counts(
                        trap.expect().changed().size(),
                        trap.expect().sourceOnly().size(),
                        trap.expect().targetOnly().size()));
        assertThat(table.status() == Status.EQUAL).isEqualTo(table.differences().total() == 0);
        return table;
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
            assertThat(result.table().status())
                    .as("%s %s", result.table(), result.content("failed"))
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
