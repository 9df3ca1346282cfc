package io.tablediff.testkit.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;

/** A fingerprint of the keys that differ on each side, which stays small for millions. A changed row is on both. */
public final class Findings {
    /** The verdict on a tool that found just what was planted. */
    public static final String EXACT = "exact";

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private final Keys source = new Keys();
    private final Keys target = new Keys();

    private static final class Keys {
        private final LongAdder count = new LongAdder();
        private final LongAdder sum = new LongAdder();

        void add(List<String> key) {
            count.increment();
            sum.add(UUID.nameUUIDFromBytes(String.join("|", key).getBytes(UTF_8))
                    .getLeastSignificantBits());
        }

        boolean matches(Keys other) {
            return count.sum() == other.count.sum() && sum.sum() == other.sum.sum();
        }
    }

    /** The differences in a run's folder. */
    public static Findings in(Path results) throws IOException {
        Findings found = new Findings();
        try (MappingIterator<JsonNode> records = JSON.readerFor(JsonNode.class)
                .readValues(results.resolve("differences.jsonl").toFile())) {
            records.forEachRemaining(difference -> found.add(
                    difference.path("kind").asText(),
                    difference.path("key").valueStream().map(JsonNode::asText).toList()));
        }
        return found;
    }

    public void inSource(List<String> key) {
        source.add(key);
    }

    public void inTarget(List<String> key) {
        target.add(key);
    }

    /** The kind is that of a diff record. */
    public void add(String kind, List<String> key) {
        if (!kind.equals("targetOnly")) {
            inSource(key);
        }
        if (!kind.equals("sourceOnly")) {
            inTarget(key);
        }
    }

    public String verdict(Findings planted) {
        return source.matches(planted.source) && target.matches(planted.target)
                ? EXACT
                : "WRONG: %d of %d source rows, %d of %d target rows"
                        .formatted(
                                source.count.sum(),
                                planted.source.count.sum(),
                                target.count.sum(),
                                planted.target.count.sum());
    }
}
