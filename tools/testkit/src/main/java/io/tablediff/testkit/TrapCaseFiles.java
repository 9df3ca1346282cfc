package io.tablediff.testkit;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads the cases from the kit's jar or its folder of classes. */
final class TrapCaseFiles {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    private TrapCaseFiles() {}

    static List<TrapCase> readAll() {
        try {
            Path location = Path.of(TrapCase.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            if (Files.isDirectory(location)) {
                return readFolder(location.resolve("cases"));
            }
            try (FileSystem jar = FileSystems.newFileSystem(location)) {
                return readFolder(jar.getPath("cases"));
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("Cannot list the cases", e);
        }
    }

    private static List<TrapCase> readFolder(Path folder) throws IOException {
        List<TrapCase> cases = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
            files.forEach(file -> cases.add(read(file)));
        }
        cases.sort(Comparator.comparing(TrapCase::name));
        return List.copyOf(cases);
    }

    private static TrapCase read(Path file) {
        try {
            ObjectNode fields = JSON.readValue(Files.readString(file), ObjectNode.class);
            fields.put("name", file.getFileName().toString().replace(".json", ""));
            fields.putIfAbsent("settings", JSON.createObjectNode());
            fields.putIfAbsent("afterRepair", JSON.createObjectNode());
            fields.putIfAbsent("repairMayFail", BooleanNode.FALSE);
            return JSON.treeToValue(fields, TrapCase.class);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the case " + file, e);
        }
    }
}
