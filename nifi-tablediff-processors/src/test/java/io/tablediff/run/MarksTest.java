package io.tablediff.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.Limits;
import io.tablediff.model.Mark;
import io.tablediff.model.TableName;
import io.tablediff.plan.TablePair;
import io.tablediff.settings.Comparison;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MarksTest {
    @Test
    void marksOfManyComparisonsOfTheMostTablesStayBounded() {
        Map<String, String> entries = Map.of();
        for (int comparison = 0; comparison < 4; comparison++) {
            RunState state = new RunState(entries);
            RunHeader run = new RunHeader();
            run.tables = Limits.TABLES_PER_RUN;
            state.put(RunState.RUN, run);
            state.put(RunState.COMPARISON, Json.read("""
                    {"tables": "s%d.*", "keyColumns": "", "excludedColumns": "", "columnMapping": "", "rowFilter": "",
                     "targetRowFilter": "", "partitionConditions": "", "equality": {}, "changes": {"method": "HISTORY_TABLE",
                     "timestampColumns": "", "historyTable": "log", "historyColumns": "", "softDeleteColumn": ""}}""".formatted(comparison), Comparison.class));
            Marks.beginRun(state, new ChangeBaseline(new Mark(1, 1, 0, null), Map.of(), Map.of(), null, List.of()));
            for (int number = 0; number < run.tables; number++) {
                TableName name = new TableName("s" + comparison, "table_" + number);
                TableProgress table = new TableProgress();
                table.pair = new TablePair(name.name(), new Both<>(name, name));
                table.schema = Json.fingerprint(number);
                state.put(RunState.table(number), table);
            }
            Marks.endRun(state);
            entries = state.changedEntries().orElseThrow();
        }

        assertThat(entries.entrySet().stream()
                        .filter(entry -> entry.getKey().startsWith("marks."))
                        .map(entry -> entry.getValue().length()))
                .hasSize(2)
                .allMatch(length -> length > 50_000 && length < 65_535);
    }
}
