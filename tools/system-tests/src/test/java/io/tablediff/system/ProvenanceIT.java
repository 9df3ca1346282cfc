package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvenanceIT {
    @Test
    void aRepairedRowIsFoundByTableAndRunAndLeadsBackToItsChunk(@TempDir Path folder) throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            Run run = new Run(
                    SharedSandbox.server(), pair.request("compare-and-repair", "Tables=words", "Row Filter=id <= 2"));
            String runId = run.execute(new ResultFolder(folder), System.err::println);
            Provenance provenance = new Provenance(SharedSandbox.server().client());
            String filename = "*words*" + runId + "*";
            Wait.until(
                    "the event is indexed",
                    Duration.ofSeconds(30),
                    () -> !provenance.search("SEND", filename).isEmpty());

            JsonNode event = provenance.search("SEND", filename).stream()
                    .filter(found -> found.path("componentName").asText().equals("ApplyRowFixes"))
                    .findFirst()
                    .orElseThrow();

            assertThat(event.path("transitUri").asText()).contains(pair.target().name());
            assertThat(event.toString()).doesNotContain(pair.target().password());
            assertThat(provenance.content(event)).contains("\"WORLD\"", "\"world\"");
            JsonNode chunk = provenance.origin(event.path("flowFileUuid").asText());
            assertThat(chunk.path("componentName").asText()).isEqualTo(Run.GENERATOR);
            assertThat(chunk.path("attributes").findValuesAsText("name")).contains("tablediff.chunk");
        }
    }
}
