package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The root group, which holds at most one flow of each template. */
public record Canvas(NiFiClient client) {
    private static final int GROUP_SPACING = 440;

    /**
     * The template's flow: imported if it is missing, and brought up to date if the template has changed. It is never
     * replaced, since NiFi stores a run's checkpoint under the id of its service and FlowFiles under that of their queue.
     */
    public Flow open(Template template) throws IOException {
        List<JsonNode> groups = groups();
        Optional<JsonNode> group = groupOf(template, groups);
        if (group.isEmpty()) {
            return importAt(template, groups.size() * GROUP_SPACING);
        }
        Flow flow = flow(template, group.get());
        if (!isCurrent(template, group.get())) {
            update(flow, template);
        }
        return flow;
    }

    /** The template's flow as it stands, if there is one. */
    public Optional<Flow> find(Template template) throws IOException {
        return groupOf(template, groups()).map(group -> flow(template, group));
    }

    /** A flow that someone else imported from the template, as in a browser. */
    public Flow find(Template template, String groupId) throws IOException {
        return flow(template, client.get("/process-groups/" + groupId));
    }

    /** Asks every processor of every flow to stop. */
    public void requestStop() throws IOException {
        for (JsonNode group : groups()) {
            String id = group.path("id").asText();
            client.put("/flow/process-groups/" + id, Map.of("id", id, "state", "STOPPED"));
        }
    }

    private Flow importAt(Template template, int x) throws IOException {
        JsonNode imported = client.post(
                "/process-groups/root/process-groups/import",
                Map.of(
                        "groupName", template.name(),
                        "positionDTO", Map.of("x", x, "y", 0),
                        "revisionDTO", Map.of("version", 0),
                        "flowSnapshot", template.definition()));
        return flow(template, markCurrent(template, imported));
    }

    /**
     * NiFi pairs the components with the template's by their identifiers, and changes them in place. A queue that the
     * template has dropped cannot go while it holds FlowFiles, so then the flow stays as it is until a run has emptied it.
     */
    private void update(Flow flow, Template template) throws IOException {
        flow.stop();
        String path = "/process-groups/" + flow.id();
        for (JsonNode connection : client.get(path + "/connections").path("connections")) {
            boolean kept = template.hasConnection(
                    connection.at("/component/versionedComponentId").asText(),
                    connection.at("/component/source/versionedComponentId").asText());
            Queue queue = Queue.of(client, connection.at("/status/aggregateSnapshot"));
            if (!kept && connection.path("destinationType").asText().equals("FUNNEL")) {
                // Such a dead end holds progress or failures, which the launcher has shown already.
                queue.empty();
            } else if (!kept && queue.size() > 0) {
                flow.markOutdated();
                return;
            }
        }
        flow.services().disable(service -> true);
        client.put(
                path + "/flow-contents",
                Map.of(
                        "processGroupRevision", client.get(path).path("revision"),
                        "versionedFlowSnapshot", template.definition()));
        markCurrent(template, client.get(path));
    }

    private JsonNode markCurrent(Template template, JsonNode group) throws IOException {
        String id = group.path("id").asText();
        Map<String, ?> marked = Map.of("id", id, "comments", comments(template));
        return client.put("/process-groups/" + id, Map.of("revision", group.path("revision"), "component", marked));
    }

    private static boolean isCurrent(Template template, JsonNode group) {
        return group.at("/component/comments").asText().equals(comments(template));
    }

    private List<JsonNode> groups() throws IOException {
        return client.get("/flow/process-groups/root")
                .at("/processGroupFlow/flow/processGroups")
                .valueStream()
                .toList();
    }

    private static Optional<JsonNode> groupOf(Template template, List<JsonNode> groups) {
        return groups.stream()
                .filter(group -> group.at("/component/name").asText().equals(template.name()))
                .findFirst();
    }

    private Flow flow(Template template, JsonNode group) {
        return new Flow(
                client,
                template,
                group.path("id").asText(),
                group.at("/component/parameterContext/id").asText());
    }

    private static String comments(Template template) {
        return template.definition().at("/flowContents/comments").asText() + " Template version " + template.version();
    }
}
