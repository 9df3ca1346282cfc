package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.launcher.LauncherException;
import io.tablediff.launcher.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The controller services of a flow. */
public final class Services {
    private final NiFiClient client;
    private final String groupId;
    private List<Component> known = List.of();

    Services(NiFiClient client, String groupId) {
        this.client = client;
        this.groupId = groupId;
    }

    public List<Component> list() throws IOException {
        String query = "?includeAncestorGroups=false&includeReferencingComponents=false";
        known = Component.listOf(client.get(path() + query).path("controllerServices"));
        return known;
    }

    /** What a stateful service has stored: the first 500 entries by key, since NiFi gives no more. */
    public Map<String, String> state(String name) throws IOException {
        JsonNode state = client.get(path(name) + "/state").path("componentState");
        Map<String, String> entries = new TreeMap<>();
        for (String scope : List.of("localState", "clusterState")) {
            for (JsonNode entry : state.path(scope).path("state")) {
                entries.put(entry.path("key").asText(), entry.path("value").asText());
            }
        }
        return entries;
    }

    /** Disables a service of a stopped flow, and deletes all that it has stored. */
    public void clearState(String name) throws IOException {
        disable(service -> service.name().equals(name));
        client.post(path(name) + "/state/clear-requests", Map.of());
    }

    /** Adds a service of a type that only one bundle has, unless there is one of this name. */
    public void addIfAbsent(String name, String type, Map<String, String> properties) throws IOException {
        if (list().stream().noneMatch(service -> service.name().equals(name))) {
            client.post(
                    "/process-groups/" + groupId + "/controller-services",
                    Map.of(
                            "revision",
                            Map.of("version", 0),
                            "component",
                            Map.of("name", name, "type", type, "properties", properties)));
        }
    }

    /** Makes a property of one service refer to another, in a stopped flow. */
    public void link(String name, String property, String referencedName) throws IOException {
        Component service = Component.named(name, list());
        String referenced = Component.named(referencedName, known).id();
        if (!service.properties().path(property).asText().equals(referenced)) {
            disable(other -> other.name().equals(name));
            Map<String, ?> change = Map.of("id", service.id(), "properties", Map.of(property, referenced));
            client.put(
                    path(name), Map.of("revision", Component.named(name, known).revision(), "component", change));
        }
    }

    /** Disables the chosen services of a stopped flow, after the services that use them. */
    public void disable(Predicate<Component> chosen) throws IOException {
        for (Component service : list()) {
            if (chosen.test(service) && !service.state().equals("DISABLED")) {
                disable(user -> user.hasValue(service.id()));
                change(List.of(Component.named(service.name(), known)), "DISABLED");
            }
        }
    }

    /** Goes layer by layer, since NiFi retries a service that is not yet valid only once a second, and for ever. */
    void enable() throws IOException {
        list();
        while (true) {
            List<Component> waiting = known.stream()
                    .filter(service -> !service.state().equals("ENABLED") && !isIdlePool(service))
                    .toList();
            if (waiting.isEmpty()) {
                return;
            }
            List<Component> layer = waiting.stream()
                    .filter(service -> waiting.stream().noneMatch(other -> service.hasValue(other.id())))
                    .toList();
            Component.requireValid(() -> refresh(layer));
            change(layer, "ENABLED");
        }
    }

    /** A pool that no service uses may well be invalid for the URL that it was given. */
    private boolean isIdlePool(Component service) {
        return service.name().endsWith(" Pool") && known.stream().noneMatch(other -> other.hasValue(service.id()));
    }

    private void change(List<Component> services, String state) throws IOException {
        request(services, state);
        List<Bulletin> earlier = bulletins(services);
        Wait.until("the controller services are " + state, Flow.CHANGE_LIMIT, () -> {
            List<Component> fresh = refresh(services);
            for (Bulletin bulletin : bulletins(fresh)) {
                if (bulletin.message().contains("@OnEnabled") && !earlier.contains(bulletin)) {
                    // Left alone, NiFi would try again and again.
                    request(fresh, "DISABLED");
                    throw new LauncherException(bulletin.source() + " cannot be enabled: " + bulletin.message());
                }
            }
            return fresh.stream().allMatch(service -> service.state().equals(state));
        });
    }

    /** Through the group, since a service's own endpoint resets its validation and so delays it by a second. */
    private void request(List<Component> services, String state) throws IOException {
        String underWay = state.replace("ED", "ING");
        Map<String, JsonNode> revisions = Component.revisions(
                services,
                service -> !service.state().equals(state) && !service.state().equals(underWay));
        client.put(path(), Map.of("id", groupId, "state", state, "components", revisions));
    }

    private static List<Bulletin> bulletins(List<Component> services) {
        return services.stream()
                .flatMap(service -> Bulletin.listOf(service.entity()).stream())
                .toList();
    }

    private List<Component> refresh(List<Component> services) throws IOException {
        List<Component> fresh = list();
        return services.stream()
                .map(service -> Component.named(service.name(), fresh))
                .toList();
    }

    private String path() {
        return "/flow/process-groups/" + groupId + "/controller-services";
    }

    private String path(String name) throws IOException {
        return "/controller-services/"
                + Component.named(name, known.isEmpty() ? list() : known).id();
    }
}
