package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tablediff.launcher.Resources;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.launcher.run.Run;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StockProcessorsIT {
    @Test
    void recordsFeedQueryRecordAndPutDatabaseRecord(@TempDir Path out) throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            pair.target().execute("INSERT INTO words VALUES (5, 'spared')");
            RunRequest plain = pair.request("compare", "Tables=words");
            Run run = new Run(
                    SharedSandbox.server(),
                    new RunRequest(extend(plain.template()), plain.source(), plain.target(), plain.parameters()));
            List<String> expected = List.of("1 HELLO", "2 WORLD", "3 good", "5 spared");

            try {
                run.execute(new ResultFolder(out), System.err::println);
                run.prepare();
                run.flow().start(name -> name.endsWith("Record"));
                Wait.atMost(
                        Duration.ofSeconds(30), () -> Pair.words(pair.target()).equals(expected));

                assertThat(Pair.words(pair.target()))
                        .as("with the bulletins %s", run.flow().bulletinsAfter(0))
                        .isEqualTo(expected);
            } finally {
                run.flow().remove();
            }
        }
    }

    /** Adds the components of stock-processors.json, and connects CompareAndBisect's records to them. */
    private static Template extend(Template template) throws IOException {
        JsonNode definition = template.definition().deepCopy();
        ObjectNode flow = definition.withObject("/flowContents");
        JsonNode additions =
                new ObjectMapper().readTree(Resources.read(StockProcessorsIT.class, "stock-processors.json"));
        // Each addition takes what it leaves unsaid from the template's last component of its kind.
        additions.forEachEntry((kind, components) -> components.forEach(component -> {
            ObjectNode added = flow.get(kind).get(flow.get(kind).size() - 1).deepCopy();
            flow.withArray(kind).add(added.setAll((ObjectNode) component));
        }));
        JsonNode compare = flow.get("processors")
                .valueStream()
                .filter(processor -> processor.get("name").asText().equals("CompareAndBisect"))
                .findFirst()
                .orElseThrow();
        compare.withObject("/properties").put("Record Writer", "writer");
        compare.withObject("/propertyDescriptors/Record Writer").put("identifiesControllerService", true);
        compare.withArrayProperty("autoTerminatedRelationships")
                .removeIf(name -> name.asText().equals("records"));

        String name = "With stock processors";
        ObjectNode contexts = definition.withObject("/parameterContexts");
        contexts.set(
                name,
                ((ObjectNode) contexts.remove(flow.get("parameterContextName").asText())).put("name", name));
        flow.put("name", name).put("parameterContextName", name);
        return new Template(definition, "extended");
    }
}
