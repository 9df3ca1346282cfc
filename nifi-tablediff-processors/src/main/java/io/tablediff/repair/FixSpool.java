package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.settings.SyncPolicy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Fixes kept on disk, and read back in the order that most often works: see {@link #read}. */
public final class FixSpool implements AutoCloseable {
    private final Map<RepairTable, Map<DiffKind, FixBucket>> buckets = new LinkedHashMap<>();

    public void add(Fix fix) {
        buckets.computeIfAbsent(fix.table(), table -> new EnumMap<>(DiffKind.class))
                .computeIfAbsent(fix.row().kind(), kind -> new FixBucket())
                .add(fix);
    }

    public Set<RepairTable> tables() {
        return buckets.keySet();
    }

    /** The tables with deletes that the guard decides about. */
    public List<RepairTable> guardedTables(SyncPolicy policy) {
        return tables().stream()
                .filter(table ->
                        table.isGuardedDelete(DiffKind.TARGET_ONLY, policy) && count(table, DiffKind.TARGET_ONLY) > 0)
                .toList();
    }

    public long count(RepairTable table, DiffKind kind) {
        FixBucket bucket = buckets.getOrDefault(table, Map.of()).get(kind);
        return bucket == null ? 0 : bucket.count();
    }

    /** Target-only rows with child tables first; then changed and source-only rows with parent tables first. */
    public Iterator<Fix> read(Sessions sessions) {
        List<RepairTable> parentsFirst = parentsFirst(sessions);
        List<Supplier<Iterator<Fix>>> parts = new ArrayList<>();
        parentsFirst.reversed().forEach(table -> parts.add(() -> read(sessions, table, DiffKind.TARGET_ONLY)));
        for (RepairTable table : parentsFirst) {
            parts.add(() -> read(sessions, table, DiffKind.CHANGED));
            parts.add(() -> read(sessions, table, DiffKind.SOURCE_ONLY));
        }
        return Iterators.concat(Iterators.transform(parts.iterator(), Supplier::get));
    }

    @Override
    public void close() {
        buckets.values().forEach(kinds -> kinds.values().forEach(FixBucket::close));
    }

    private Iterator<Fix> read(Sessions sessions, RepairTable table, DiffKind kind) {
        FixBucket bucket = requireNonNull(buckets.get(table)).get(kind);
        return bucket == null ? Collections.emptyIterator() : bucket.read(table, sessions::admitLargeRows);
    }

    private List<RepairTable> parentsFirst(Sessions sessions) {
        Map<TableName, List<RepairTable>> unvisited = tables().stream()
                .collect(Collectors.groupingBy(
                        table -> table.origin().tables().target(), LinkedHashMap::new, Collectors.toList()));
        List<RepairTable> sorted = new ArrayList<>();
        List.copyOf(unvisited.keySet()).forEach(name -> visit(sessions, name, unvisited, sorted));
        return sorted;
    }

    private static void visit(
            Sessions sessions, TableName name, Map<TableName, List<RepairTable>> unvisited, List<RepairTable> sorted) {
        List<RepairTable> tables = unvisited.remove(name);
        if (tables != null) {
            tables.getFirst().constraints(sessions, Side.TARGET).foreignKeys().stream()
                    .filter(key -> key.child().equals(name))
                    .forEach(key -> visit(sessions, key.parent(), unvisited, sorted));
            sorted.addAll(tables);
        }
    }
}
