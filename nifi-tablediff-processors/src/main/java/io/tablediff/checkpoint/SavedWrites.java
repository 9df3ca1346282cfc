package io.tablediff.checkpoint;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.google.common.base.Ascii;
import io.tablediff.diff.Origin;
import io.tablediff.io.Json;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Adds up the deletes and updates of one run's saved files, so that a guard sees them all, on any thread or node. */
public final class SavedWrites {
    private static final int MOST_ENTRIES = 200;
    private static final int MOST_FILES = 20;

    final Map<String, Entry> entries = new TreeMap<>();

    public enum Kind {
        DELETES,
        UPDATES;

        String prefix() {
            return Ascii.toLowerCase(name()) + ".";
        }
    }

    /**
     * What has been let through for one table.
     *
     * @param targetRows before the first of the files was applied
     * @param files hashes of the files counted last, so that one that is fed in again is not counted twice
     */
    public record Entry(
            long at, long targetRows, @JsonAlias("deletes") long writes, List<Long> files) {}

    /** The entry as it would be with one more file. */
    public Entry with(Kind kind, Origin origin, long writes, long file, long targetRows, long now) {
        Entry entry = entries.getOrDefault(key(kind, origin), new Entry(now, targetRows, 0, List.of()));
        return entry.files().contains(file)
                ? entry
                : new Entry(
                        now,
                        entry.targetRows(),
                        entry.writes() + writes,
                        Stream.concat(Stream.of(file), entry.files().stream())
                                .limit(MOST_FILES)
                                .toList());
    }

    public void book(Kind kind, Origin origin, Entry entry) {
        entries.put(key(kind, origin), entry);
        if (entries.size() > MOST_ENTRIES) {
            entries.remove(Collections.min(
                            entries.entrySet(),
                            Comparator.comparing(each -> each.getValue().at()))
                    .getKey());
        }
    }

    private static String key(Kind kind, Origin origin) {
        return kind.prefix() + Json.fingerprint(origin);
    }
}
