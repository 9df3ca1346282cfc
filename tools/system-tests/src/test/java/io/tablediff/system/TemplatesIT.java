package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.Folders;
import io.tablediff.launcher.nifi.Component;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplatesIT {
    /** Today's, and those that users have saved from the last release. */
    static List<Path> templates() throws IOException {
        List<Path> files =
                new ArrayList<>(Folders.list(SharedSandbox.CHECKOUT.root().resolve("templates"), "*.json"));
        files.addAll(Folders.list(UpgradeIT.RELEASED_TEMPLATES, "*.json"));
        return files;
    }

    @ParameterizedTest
    @MethodSource("templates")
    void importsWithNoInvalidComponent(Path file, @TempDir Path input) throws IOException {
        Template template = Template.read(file);
        Map<String, String> byEnding = Map.of(
                "URL", "jdbc:hsqldb:mem:unused",
                "Driver Class", "org.hsqldb.jdbc.JDBCDriver",
                "Driver Location",
                        SharedSandbox.CHECKOUT.drivers().resolve("hsqldb.jar").toString(),
                "Tables", "words",
                "Input Directory", input.toString());
        Map<String, String> values = new HashMap<>();
        for (String name : template.defaults().keySet()) {
            byEnding.keySet().stream().filter(name::endsWith).forEach(ending -> values.put(name, byEnding.get(ending)));
        }
        Flow flow = SharedSandbox.importAnew(template);

        flow.configure(values);
        flow.enable();

        assertThat(components(flow))
                .isNotEmpty()
                .allMatch(component -> component
                        .entity()
                        .at("/component/validationStatus")
                        .asText()
                        .equals("VALID"));
    }

    @ParameterizedTest
    @MethodSource("templates")
    void everyParameterIsUsed(Path file) throws IOException {
        Template template = Template.read(file);
        String contents = template.definition().path("flowContents").toString();

        assertThat(template.defaults().keySet()).allMatch(name -> contents.contains("#{" + name + "}"), "is used");
    }

    @ParameterizedTest
    @ValueSource(strings = {"compare", "apply-saved-differences"})
    void theHalvesOfTheRepairFlowShareItsDefaults(String half) throws IOException {
        Map<String, String> defaults = SharedSandbox.template(half).defaults();
        defaults.remove("Input Directory");

        assertThat(SharedSandbox.template("compare-and-repair").defaults()).containsAllEntriesOf(defaults);
    }

    @Test
    void theRepairFlowHasEveryPropertyAsAParameterOfTheSameNameAndDefault() throws IOException {
        Template template = SharedSandbox.template("compare-and-repair");

        for (Component component : components(SharedSandbox.flow("compare-and-repair"))) {
            if (!component.entity().at("/component/type").asText().startsWith("io.tablediff.nifi.")) {
                continue;
            }
            for (Map.Entry<String, JsonNode> property : component.properties().properties()) {
                String name = property.getKey();
                JsonNode descriptor =
                        component.entity().findValue("descriptors").path(name);
                if (!descriptor.has("identifiesControllerService")) {
                    assertThat(property.getValue().asText()).as(name).isEqualTo("#{" + name + "}");
                    assertThat(template.defaults().get(name))
                            .as(name)
                            .isEqualTo(descriptor.path("defaultValue").asText(""));
                }
            }
        }
    }

    @Test
    void stockProcessorsHaveTheirUsualBundle() throws IOException {
        JsonNode types = SharedSandbox.server()
                .client()
                .get("/flow/processor-types?bundleGroupFilter=org.apache.nifi&bundleArtifactFilter=nifi-standard-nar");

        assertThat(types.path("processorTypes"))
                .extracting(type -> type.path("type").asText().replace("org.apache.nifi.processors.standard.", ""))
                .contains("PutFile", "GetFile", "GenerateFlowFile", "QueryRecord", "PutDatabaseRecord", "LogAttribute");
    }

    private static List<Component> components(Flow flow) throws IOException {
        List<Component> components = new ArrayList<>(flow.processors());
        components.addAll(flow.services().list());
        return components;
    }
}
