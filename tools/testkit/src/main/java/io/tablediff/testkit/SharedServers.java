package io.tablediff.testkit;

import java.util.EnumMap;
import java.util.Map;

/** The one server per engine that all tests of a JVM share: a running one that the environment names, or its own. */
final class SharedServers {
    private static final Map<Engine, Endpoint> ENDPOINTS = new EnumMap<>(Engine.class);

    private SharedServers() {}

    static String variable(Engine engine) {
        return "TABLEDIFF_TEST_" + engine.name() + "_URL";
    }

    static boolean isAvailable(Engine engine) {
        return Machine.variable(variable(engine)).isPresent() || Installations.isAvailable(engine);
    }

    static synchronized Endpoint endpoint(Engine engine) {
        return ENDPOINTS.computeIfAbsent(engine, SharedServers::locateOrStart);
    }

    private static Endpoint locateOrStart(Engine engine) {
        return Machine.variable(variable(engine))
                .map(url -> Endpoint.parse(engine, url))
                .orElseGet(() -> DatabaseServer.startFast(engine).endpoint());
    }
}
