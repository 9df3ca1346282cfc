package io.tablediff.launcher.run;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What became of the records that apply or undo was given. A saved file is no run, so the flow makes no summary of it.
 *
 * @param outcomes the number of records for each outcome
 * @param errors why files were refused, and the first reasons why rows failed
 */
record ApplicationSummary(Map<String, Long> outcomes, Set<String> errors) {
    private static final int MOST_ERRORS = 10;
    private static final List<String> DONE = List.of("applied", "alreadyRight");

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Unapplied(String outcome, @Nullable String reason) {}

    /** Moves the skipped and failed records to the user's folder, and counts them. */
    static ApplicationSummary collect(
            Path saved, ResultFolder results, long applied, List<String> refusals, Secrets secrets) throws IOException {
        Map<String, Long> outcomes = new LinkedHashMap<>(Map.of("applied", applied));
        Set<String> errors = new LinkedHashSet<>(refusals);
        for (String kind : List.of("skipped", "failed")) {
            results.collectParts(saved, kind);
            if (!Files.exists(results.joined(kind))) {
                continue;
            }
            try (MappingIterator<Unapplied> records = new ObjectMapper()
                    .readerFor(Unapplied.class)
                    .readValues(results.joined(kind).toFile())) {
                records.forEachRemaining(record -> {
                    outcomes.merge(record.outcome(), 1L, Long::sum);
                    if (kind.equals("failed") && errors.size() < MOST_ERRORS) {
                        errors.add(secrets.hide(String.valueOf(record.reason())));
                    }
                });
            }
        }
        return new ApplicationSummary(outcomes, errors);
    }

    void write(ResultFolder results, String id, long elapsedMillis) throws IOException {
        Map<String, Object> summary = new LinkedHashMap<>();
        summary.put("run", id);
        summary.put("status", status());
        summary.put("elapsedMillis", elapsedMillis);
        summary.put("outcomes", outcomes);
        if (!errors.isEmpty()) {
            summary.put("error", String.join("\n", errors));
        }
        String counts = outcomes.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
        StringBuilder readable = new StringBuilder(status() + ": " + counts + "\n");
        errors.forEach(error -> readable.append("  ").append(error).append('\n'));
        for (String kind : List.of("skipped", "failed")) {
            if (Files.exists(results.joined(kind))) {
                readable.append("The %s records, each with its reason: %s\n".formatted(kind, results.joined(kind)));
            }
        }
        results.writeSummary(readable.toString(), summary);
    }

    private String status() {
        if (!errors.isEmpty()) {
            return "failed";
        }
        return DONE.containsAll(outcomes.keySet()) ? "repaired" : "different";
    }
}
