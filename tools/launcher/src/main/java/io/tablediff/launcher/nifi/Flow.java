package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A template on the canvas. Processors and services go by their names. */
public final class Flow {
    static final Duration CHANGE_LIMIT = Duration.ofSeconds(60);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(20);

    private final NiFiClient client;
    private final Template template;
    private final String id;
    private final Parameters parameters;
    private final Services services;
    private List<Component> processors = List.of();
    private boolean outdated;

    Flow(NiFiClient client, Template template, String id, String parameterContextId) {
        this.client = client;
        this.template = template;
        this.id = id;
        this.parameters = new Parameters(client, parameterContextId);
        this.services = new Services(client, id);
    }

    public String id() {
        return id;
    }

    /** Whether the flow still follows an earlier template, since that has a queue which is not yet empty. */
    public boolean isOutdated() {
        return outdated;
    }

    void markOutdated() {
        outdated = true;
    }

    public Services services() {
        return services;
    }

    /**
     * Stops the flow and gives it these parameters; all others go back to the template's defaults. An empty value is
     * unset. Only the services that use a changed parameter are disabled, so that pools keep their connections.
     */
    public void configure(Map<String, String> values) throws IOException {
        Map<String, String> wanted = template.defaults();
        values.forEach((name, value) -> wanted.put(template.parameterNamed(name), value));
        stop();
        Parameters.Update update = parameters.updateTo(wanted);
        for (String name : update.unknown()) {
            if (!wanted.getOrDefault(name, "").equals(template.defaults().get(name))) {
                throw new LauncherException(
                        "The flow of an earlier version has a run to finish, and knows no parameter '" + name
                                + "'. Run once without it.");
            }
        }
        Set<String> changed = update.names();
        if (!changed.isEmpty()) {
            services.disable(service -> changed.stream().anyMatch(name -> service.hasValue("#{" + name + "}")));
            parameters.apply(update);
        }
    }

    /** Enables the services, and fails with NiFi's validation messages unless every component is then valid. */
    public void enable() throws IOException {
        services.enable();
        Component.requireValid(() -> {
            processors = processors();
            return processors;
        });
    }

    public List<Component> processors() throws IOException {
        return Component.listOf(
                client.get("/process-groups/" + id + "/processors").path("processors"));
    }

    /** Triggers one processor of an enabled flow a single time, and returns without waiting for it. */
    public void runOnce(String name) throws IOException {
        Component processor = Component.named(name, processors);
        client.put(
                "/processors/" + processor.id() + "/run-status",
                Map.of("revision", processor.revision(), "state", "RUN_ONCE"));
    }

    /** Whether the trigger of {@link #runOnce} is still under way. */
    public boolean isRunningOnce(String name) throws IOException {
        String path = "/processors/" + Component.named(name, processors).id();
        return new Component(client.get(path)).state().equals("RUN_ONCE");
    }

    /** Starts the processors of an enabled flow whose names pass the test. */
    public void start(Predicate<String> names) throws IOException {
        Map<String, JsonNode> revisions = Component.revisions(processors, processor -> names.test(processor.name()));
        client.put("/flow/process-groups/" + id, Map.of("id", id, "state", "RUNNING", "components", revisions));
    }

    /** Stops the flow, and then runs one processor alone until its queues are empty. It must need no service. */
    public void drainInto(String name) throws IOException {
        stop();
        if (status().hasWorkFor(name)) {
            processors = processors();
            start(name::equals);
            try {
                Wait.until("'" + name + "' has emptied its queue", CHANGE_LIMIT, () -> !status().hasWorkFor(name));
            } finally {
                stop();
            }
        }
    }

    /** What this flow's processors have added to one of NiFi's counters since NiFi started. */
    public long counter(String name) throws IOException {
        return client.get("/counters")
                .at("/counters/aggregateSnapshot/counters")
                .valueStream()
                .filter(counter -> counter.path("name").asText().equals(name))
                .filter(counter -> processors.stream()
                        .anyMatch(processor -> counter.path("context").asText().contains(processor.id())))
                .mapToLong(counter -> counter.path("valueCount").asLong())
                .sum();
    }

    /** Stops every processor, and terminates those whose threads do not come back. */
    public void stop() throws IOException {
        if (status().isStopped()) {
            return;
        }
        requestStop();
        if (!Wait.atMost(STOP_LIMIT, () -> status().isStopped())) {
            for (Component processor : processors()) {
                client.delete("/processors/" + processor.id() + "/threads");
            }
            Wait.until("the processors have stopped", STOP_LIMIT, () -> status().isStopped());
        }
    }

    public void requestStop() throws IOException {
        client.put("/flow/process-groups/" + id, Map.of("id", id, "state", "STOPPED"));
    }

    public FlowStatus status() throws IOException {
        JsonNode status = client.get("/flow/process-groups/" + id + "/status");
        return new FlowStatus(client, status.at("/processGroupStatus/aggregateSnapshot"));
    }

    /** The warnings and errors of the last five minutes whose id is above the given one, oldest first. */
    public List<Bulletin> bulletinsAfter(long bulletinId) throws IOException {
        return Bulletin.listOf(client.get("/flow/bulletin-board?groupId=" + id + "&after=" + bulletinId));
    }

    /** Takes the flow off the canvas, with its queues, its state and its parameter context. */
    public void remove() throws IOException {
        stop();
        services.disable(service -> true);
        for (Queue queue : status().queues()) {
            queue.empty();
        }
        client.deleteEntity("/process-groups/" + id);
        parameters.remove();
    }
}
