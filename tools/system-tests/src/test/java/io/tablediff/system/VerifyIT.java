package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Component;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.NiFiClient;
import io.tablediff.launcher.run.Run;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VerifyIT {
    @Test
    void theVerifyButtonShowsThePlanAndNamesWhatIsWrong() throws IOException {
        try (Pair pair = Pair.workedExample(Engine.POSTGRESQL)) {
            pair.source().execute("CREATE TABLE notes (id INT PRIMARY KEY, extra INT)");
            pair.target().execute("CREATE TABLE notes (id INT PRIMARY KEY)");
            Run run = new Run(SharedSandbox.server(), pair.request("compare-and-repair", "Tables=words, notes"));
            run.prepare();

            assertThat(verify(run.flow(), Run.GENERATOR))
                    .anyMatch(step -> step.startsWith("SUCCESSFUL Connect to the target: PostgreSQL"))
                    .anyMatch(step -> step.startsWith("SUCCESSFUL Table words: Key: id. Index: words_pkey on id"))
                    .anyMatch(step -> step.startsWith("FAILED Table notes: Column extra is in the source only"))
                    .noneMatch(step -> step.contains(pair.source().password()));
            assertThat(verify(run.flow(), "ApplyRowFixes"))
                    .allMatch(step -> step.startsWith("SUCCESSFUL"))
                    .anyMatch(step -> step.contains("Relationship waiting"));
        }
    }

    private static List<String> verify(Flow flow, String name) throws IOException {
        NiFiClient client = SharedSandbox.server().client();
        Component processor = flow.processors().stream()
                .filter(component -> component.name().equals(name))
                .findFirst()
                .orElseThrow();
        String requests = "/processors/" + processor.id() + "/config/verification-requests";
        Map<String, ?> body =
                Map.of("componentId", processor.id(), "properties", processor.properties(), "attributes", Map.of());
        String request = requests + "/"
                + client.post(requests, Map.of("request", body))
                        .at("/request/requestId")
                        .asText();
        Wait.until(
                name + " is verified",
                Duration.ofMinutes(1),
                () -> client.get(request).at("/request/complete").asBoolean());
        return client.get(request)
                .at("/request/results")
                .valueStream()
                .map(step -> step.path("outcome").asText() + " "
                        + step.path("verificationStepName").asText() + ": "
                        + step.path("explanation").asText())
                .toList();
    }
}
