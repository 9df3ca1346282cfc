package io.tablediff.dialect.mysql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.tablediff.io.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the values that the server would change without an error, even in strict mode. */
final class MySqlFits {
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Map<String, String> JAVA_CHARSETS = Map.ofEntries(
            Map.entry("latin1", "windows-1252"),
            Map.entry("latin7", "ISO-8859-13"),
            Map.entry("koi8r", "KOI8-R"),
            Map.entry("koi8u", "KOI8-U"),
            Map.entry("cp932", "windows-31j"),
            Map.entry("ujis", "EUC-JP"),
            Map.entry("eucjpms", "x-eucJP-Open"),
            Map.entry("euckr", "x-windows-949"),
            Map.entry("macce", "x-MacCentralEurope"));

    private MySqlFits() {}

    static Predicate<String> charset(String charset) {
        if (charset.matches("utf8|utf8mb3|ucs2")) {
            return value -> value.chars().noneMatch(unit -> Character.isSurrogate((char) unit));
        }
        String name = JAVA_CHARSETS.getOrDefault(charset, charset);
        if (name.isEmpty() || name.startsWith("utf") || !Charset.isSupported(name)) {
            return value -> true;
        }
        // The server's latin1 fills the five gaps of Windows-1252 with these.
        CharMatcher extra = CharMatcher.anyOf(charset.equals("latin1") ? "\u0081\u008d\u008f\u0090\u009d" : "");
        return value -> Charset.forName(name).newEncoder().canEncode(extra.removeFrom(value));
    }

    /** The server would take {@code A} for the label {@code a}, and {@code 2} for the second label. */
    static Predicate<String> labels(String declared) {
        Set<String> labels = LABEL.matcher(declared)
                .results()
                .map(label -> label.group(1).replace("''", "'").translateEscapes())
                .collect(Collectors.toSet());
        // The catalog shows a character beyond 16 bits as a question mark.
        Predicate<String> isLabel =
                value -> labels.contains(value) || labels.contains(value.replaceAll("[^\\x00-\\uffff]", "?"));
        return value -> value.isEmpty()
                || (declared.startsWith("set")
                        ? Splitter.on(',').splitToStream(value).allMatch(isLabel)
                        : isLabel.test(value));
    }

    /** MySQL keeps a number in a document as a 64-bit integer or a double. */
    static boolean keepsNumbers(String document) {
        try {
            return keepsNumbers(Json.MAPPER.readTree(document));
        } catch (IOException notJsonOrRepeatsAMember) {
            return false;
        }
    }

    private static boolean keepsNumbers(JsonNode node) {
        if (!node.isNumber()) {
            return Streams.stream(node).allMatch(MySqlFits::keepsNumbers);
        }
        boolean whole = node.isIntegralNumber()
                && (node.canConvertToLong()
                        || node.bigIntegerValue().shiftRight(Long.SIZE).signum() == 0);
        return whole
                || (Double.isFinite(node.doubleValue())
                        && BigDecimal.valueOf(node.doubleValue()).compareTo(node.decimalValue()) == 0);
    }
}
