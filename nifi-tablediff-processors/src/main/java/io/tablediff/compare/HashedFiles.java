package io.tablediff.compare;

import io.tablediff.diff.Difference;
import io.tablediff.model.Row;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** Rows spread over files so that those of one identity share a file. */
final class HashedFiles implements AutoCloseable {
    private static final int FILES = 64;

    private final int seed;
    private final Map<Integer, RowFile> files = new TreeMap<>();

    /** A file that is spread again needs another seed, or all its rows would stay together. */
    HashedFiles(int seed) {
        this.seed = seed;
    }

    void add(Row identity, Difference row) {
        files.computeIfAbsent(Math.floorMod(identity.hash(seed), FILES), absent -> new RowFile())
                .add(row);
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    Collection<RowFile> all() {
        return files.values();
    }

    @Override
    public void close() {
        all().forEach(RowFile::close);
    }
}
