package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;

/** The root group, which holds at most one flow of each template. */
public record Canvas(NiFiClient client) {
    private static final int GROUP_SPACING = 440;

    /**
     * The template's flow, imported unless it is there already. Keeping it matters: a run's checkpoint is stored under
     * the id of its controller service.
     */
    public Flow open(Template template) throws IOException {
        JsonNode groups = client.get("/flow/process-groups/root").at("/processGroupFlow/flow/processGroups");
        JsonNode position = NiFiClient.JSON.valueToTree(Map.of("x", groups.size() * GROUP_SPACING, "y", 0));
        for (JsonNode group : groups) {
            if (group.at("/component/name").asText().equals(template.name())) {
                if (group.at("/component/comments").asText().equals(comments(template))) {
                    return flow(template, group);
                }
                position = group.path("position");
                flow(template, group).remove();
            }
        }
        return importAt(template, position);
    }

    /** A flow that someone else imported from the template, as in a browser. */
    public Flow find(Template template, String groupId) throws IOException {
        return flow(template, client.get("/process-groups/" + groupId));
    }

    private Flow importAt(Template template, JsonNode position) throws IOException {
        JsonNode imported = client.post(
                "/process-groups/root/process-groups/import",
                Map.of(
                        "groupName", template.name(),
                        "positionDTO", position,
                        "revisionDTO", Map.of("version", 0),
                        "flowSnapshot", template.definition()));
        String id = imported.path("id").asText();
        Map<String, ?> marked = Map.of("id", id, "comments", comments(template));
        return flow(
                template,
                client.put(
                        "/process-groups/" + id, Map.of("revision", imported.path("revision"), "component", marked)));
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
