package io.tablediff.io;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.hash.Hashing;
import io.tablediff.model.DiffException;
import io.tablediff.model.Limits;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The product's one JSON mapper. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Limits.RECORD_BYTES)
                            .maxNameLength(Limits.RECORD_BYTES)
                            .maxNumberLength(Limits.JSON_NUMBER_DIGITS)
                            .maxNestingDepth(Limits.JSON_DEPTH)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                    .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new DiffException("Not a valid " + type.getSimpleName() + ": " + e.getOriginalMessage(), e);
        }
    }

    /** A short digest of a value's JSON form. */
    public static String fingerprint(Object value) {
        return Hashing.sha256()
                .hashString(write(value), StandardCharsets.UTF_8)
                .toString()
                .substring(0, 16);
    }

    /** One spelling for all documents of the same structure. Text that is not JSON, or repeats a member, stays as it is. */
    public static String canonical(String document) {
        try {
            JsonNode tree = MAPPER.readTree(document);
            return tree.isMissingNode()
                    ? document
                    : append(new StringBuilder(), tree).toString();
        } catch (StreamConstraintsException e) {
            throw new DiffException(
                    "A JSON value is past the limit of " + Limits.JSON_DEPTH + " levels or " + Limits.JSON_NUMBER_DIGITS
                            + " digits in a number",
                    e);
        } catch (JsonProcessingException | NumberFormatException notJson) {
            return document;
        }
    }

    private static StringBuilder append(StringBuilder out, JsonNode node) {
        if (node.isObject()) {
            out.append('{');
            String separator = "";
            for (Map.Entry<String, JsonNode> member : node.properties().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .toList()) {
                append(out.append(separator).append(write(member.getKey())).append(':'), member.getValue());
                separator = ",";
            }
            return out.append('}');
        }
        if (node.isArray()) {
            out.append('[');
            for (int i = 0; i < node.size(); i++) {
                append(out.append(i == 0 ? "" : ","), node.get(i));
            }
            return out.append(']');
        }
        return out.append(
                node.isNumber() ? node.decimalValue().stripTrailingZeros().toString() : write(node));
    }
}
