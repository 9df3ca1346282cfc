package io.tablediff.checkpoint;

import io.tablediff.io.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Where ReportDiffRuns keeps result pages until their run ends. Each change of the checkpoint writes all of it, so results
 * that stayed there would make a run's cost grow with the square of its tables. This state is written once for many pages.
 */
public record ResultArchive(StateStore store) {
    private static final String VERSION_KEY = "version";
    private static final String VERSION = "1";

    /** Beyond this, pages lose their longer texts. That leaves room for all the tables of a run within a megabyte. */
    private static final int CROWDED_BYTES = 350_000;

    private static final int MOST_BYTES = 950_000;

    /** Also lets go of the runs that are neither live nor still to be reported. False if the state has no room. */
    public boolean add(List<ResultPage> pages, Predicate<String> isKnownRun) {
        return replace(entries -> {
            entries.keySet().removeIf(name -> !isKnownRun.test(name.substring(0, name.lastIndexOf('.'))));
            for (ResultPage page : pages) {
                entries.put(
                        page.name(),
                        Json.write(CheckpointCodec.bytes(entries) > CROWDED_BYTES ? page.abridged() : page));
            }
        });
    }

    public List<ResultPage> pagesOf(String run) {
        try {
            return store.load().entries().entrySet().stream()
                    .filter(entry -> entry.getKey().startsWith(run + "."))
                    .map(entry -> Json.read(entry.getValue(), ResultPage.class))
                    .toList();
        } catch (IOException e) {
            throw new CheckpointStore.UnavailableException(e);
        }
    }

    public void remove(String run) {
        replace(entries -> entries.keySet().removeIf(name -> name.startsWith(run + ".")));
    }

    private boolean replace(Consumer<Map<String, String>> change) {
        try {
            while (true) {
                StateStore.Snapshot snapshot = store.load();
                Map<String, String> entries = new HashMap<>(snapshot.entries());
                entries.remove(VERSION_KEY);
                change.accept(entries);
                if (!entries.isEmpty()) {
                    entries.put(VERSION_KEY, VERSION);
                }
                if (CheckpointCodec.bytes(entries) > MOST_BYTES) {
                    return false;
                }
                if (entries.equals(snapshot.entries()) || snapshot.replaceWith(entries)) {
                    return true;
                }
            }
        } catch (IOException e) {
            throw new CheckpointStore.UnavailableException(e);
        }
    }
}
