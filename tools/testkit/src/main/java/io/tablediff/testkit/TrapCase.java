package io.tablediff.testkit;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Two small tables that are easy to compare or repair wrongly, and the right answer. The resource
 * {@code cases/README.md} describes the fields.
 *
 * @param name also the name of the table on both sides
 * @param repairMayFail whether a repair may fail the rows and leave the tables different; {@code afterRepair} holds
 *     either way
 */
public record TrapCase(
        String name,
        String about,
        List<Pair> pairs,
        Map<String, List<String>> source,
        Map<String, List<String>> target,
        Map<String, String> settings,
        List<String> key,
        Expected expect,
        boolean repairMayFail,
        Map<String, AfterRepair> afterRepair) {

    /** Every case, by name. */
    public static List<TrapCase> all() {
        return TrapCaseFiles.readAll();
    }

    public static TrapCase named(String name) {
        return all().stream()
                .filter(trap -> trap.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no case named " + name));
    }

    public List<String> sourceStatements(Engine engine) {
        return entry(source, engine);
    }

    public List<String> targetStatements(Engine engine) {
        return entry(target, engine);
    }

    /** Empty for a case whose tables are equal. */
    public Optional<AfterRepair> afterRepair(Engine targetEngine) {
        return afterRepair.isEmpty() ? Optional.empty() : Optional.of(entry(afterRepair, targetEngine));
    }

    @Override
    public String toString() {
        return name;
    }

    private <T> T entry(Map<String, T> byEngine, Engine engine) {
        String id = engine == Engine.MARIADB && !byEngine.containsKey(engine.id()) ? Engine.MYSQL.id() : engine.id();
        T entry = byEngine.get(byEngine.containsKey(id) ? id : "any");
        return Objects.requireNonNull(entry, () -> name + " has no entry for " + engine.id());
    }

    public record Pair(Engine source, Engine target) {
        @JsonCreator
        static Pair parse(String text) {
            String[] ids = text.split(">", 2);
            return new Pair(Engine.ofId(ids[0]), Engine.ofId(ids[1]));
        }

        public boolean isAvailable() {
            return source.isAvailable() && target.isAvailable();
        }

        @Override
        public String toString() {
            return source.id() + ">" + target.id();
        }
    }

    /** The keys of the differing rows, in any order. Without a key: whole rows, one for each copy. */
    public record Expected(
            List<List<@Nullable String>> changed,
            List<List<@Nullable String>> sourceOnly,
            List<List<@Nullable String>> targetOnly) {

        /** By the name that a diff record gives the kind. */
        public Map<String, List<List<@Nullable String>>> byKind() {
            return Map.of("changed", changed, "sourceOnly", sourceOnly, "targetOnly", targetOnly);
        }
    }

    /** A query, and what {@link TestDatabase#query} returns for it on the repaired target. */
    public record AfterRepair(String query, List<List<@Nullable String>> rows) {}
}
