package io.tablediff.testkit;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The programs of one engine, by name. */
record Installation(ServerKind kind, Map<String, Path> programs) {
    static Optional<Installation> find(ServerKind kind, List<Path> folders) {
        Map<String, Path> programs = new HashMap<>();
        for (String name : kind.programs()) {
            Optional<Path> program =
                    Machine.programs(folders, name).filter(kind::owns).findFirst();
            if (program.isEmpty()) {
                return Optional.empty();
            }
            programs.put(name, program.get());
        }
        return Optional.of(new Installation(kind, programs));
    }

    Path program(String name) {
        return Objects.requireNonNull(programs.get(name), name);
    }

    Command client(Endpoint endpoint, String database) {
        return kind.client(this, endpoint, database);
    }
}
