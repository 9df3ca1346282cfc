package io.tablediff.launcher.nifi;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;

/** A warning or an error that a component showed on the canvas. Ids rise for as long as the NiFi process lives. */
public record Bulletin(long id, String level, String source, String message) {
    static List<Bulletin> listOf(JsonNode board) {
        return board.findValues("bulletin").stream()
                .map(bulletin -> new Bulletin(
                        bulletin.path("id").asLong(),
                        bulletin.path("level").asText(),
                        bulletin.path("sourceName").asText(),
                        bulletin.path("message").asText().replaceFirst("^\\w+\\[id=[^]]*] ", "")))
                .sorted(Comparator.comparingLong(Bulletin::id))
                .toList();
    }
}
