package io.tablediff.launcher.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablediff.launcher.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** The folder in which a user finds one run's files. Only files of known names are ever replaced or deleted. */
public record ResultFolder(Path path) {
    static final String SUMMARY = "summary.json";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String READABLE_SUMMARY = "summary.txt";
    private static final String REPORT = "report.html";
    private static final List<String> EMPTY_WITHOUT_DIFFERENCES = List.of("differences.jsonl", "fix.sql");

    /** The summary comes last, so that whoever sees it can rely on the rest. */
    private static final List<String> WHOLE_FILES =
            List.of("differences.jsonl", "fix.sql", "fix-source.sql", REPORT, READABLE_SUMMARY, SUMMARY);

    /** The flow writes these in many parts, whose names end in the kind. */
    private static final List<String> JOINED_KINDS = List.of("undo", "failed", "skipped", "schema");

    public JsonNode summary() throws IOException {
        return JSON.readTree(path.resolve(SUMMARY).toFile());
    }

    public String status() throws IOException {
        return summary().path("status").asText();
    }

    public String readableSummary() throws IOException {
        return Files.readString(path.resolve(READABLE_SUMMARY));
    }

    public Path report() {
        return path.resolve(REPORT);
    }

    /** Makes the folder, and removes an earlier run's files so that they cannot pass for this one's. */
    public void clear() throws IOException {
        Files.createDirectories(path);
        for (String name : WHOLE_FILES.reversed()) {
            Files.deleteIfExists(path.resolve(name));
        }
        for (String kind : JOINED_KINDS) {
            Files.deleteIfExists(joined(kind));
        }
    }

    /** Stands in for the flow's files when it could not run. */
    public void recordFailure(String message, long elapsedMillis) throws IOException {
        clear();
        createStandIns("failed: " + message);
        Files.writeString(path.resolve(READABLE_SUMMARY), "failed: " + message + "\n");
        Map<String, ?> summary = Map.of(
                "status",
                "failed",
                "error",
                message,
                "elapsedMillis",
                elapsedMillis,
                "resumedChunks",
                0,
                "tables",
                List.of());
        JSON.writeValue(path.resolve(SUMMARY).toFile(), summary);
    }

    /** Takes over what the flow wrote. The undo records also stay behind, since the next run clears this folder. */
    void collect(Path written) throws IOException {
        for (String kind : JOINED_KINDS) {
            List<Path> parts = Folders.list(written, "*." + kind + ".jsonl");
            if (!parts.isEmpty()) {
                join(parts, joined(kind));
            }
            if (!kind.equals("undo")) {
                for (Path part : parts) {
                    Files.delete(part);
                }
            }
        }
        createStandIns(Files.readString(written.resolve(READABLE_SUMMARY)));
        for (String name : WHOLE_FILES) {
            if (Files.exists(written.resolve(name))) {
                Files.move(written.resolve(name), path.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        if (Folders.list(written, "*").isEmpty()) {
            Files.delete(written);
        }
    }

    /** A script can count on these files even when the flow could not make one of them. */
    private void createStandIns(String summary) throws IOException {
        String text = summary.replace("&", "&amp;").replace("<", "&lt;");
        Files.writeString(
                report(), "<!DOCTYPE html><meta charset=\"utf-8\"><title>TableDiff</title><pre>" + text + "</pre>\n");
        for (String name : EMPTY_WITHOUT_DIFFERENCES) {
            Files.writeString(path.resolve(name), "");
        }
    }

    private Path joined(String kind) {
        return path.resolve(kind + ".jsonl");
    }

    private static void join(List<Path> parts, Path whole) throws IOException {
        Folders.writePrivate(whole, new byte[0]);
        try (OutputStream out = Files.newOutputStream(whole)) {
            for (Path part : parts) {
                Files.copy(part, out);
            }
        }
    }
}
