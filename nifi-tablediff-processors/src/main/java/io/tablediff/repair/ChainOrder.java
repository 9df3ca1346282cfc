package io.tablediff.repair;

import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Orders the inserts or the deletes of a table that refers to itself, where they are too many for {@link FixOrder} to
 * hold: parents arrive first and leave last. It keeps only hashes, about 40 bytes a row. Two that happen to be equal
 * spoil the order a little, which costs another pass.
 */
final class ChainOrder {
    private static final int FEWEST_ROWS = 1_000;
    private static final int MOST_ROWS = 3_000_000;
    private static final int NONE = -1;

    private final Constraints constraints;
    private final List<Link> links;
    private final boolean deletes;
    private final int rows;

    /** The two ends of one foreign key. */
    private record Link(Constraints.Rule parent, Constraints.Rule child) {}

    private ChainOrder(Constraints constraints, List<Link> links, boolean deletes, int rows) {
        this.constraints = constraints;
        this.links = links;
        this.deletes = deletes;
        this.rows = rows;
    }

    /** Empty where the fixes are better left as they lie. */
    static Optional<ChainOrder> of(Sessions sessions, WrittenTable table, DiffKind kind, long rows) {
        if (kind == DiffKind.CHANGED
                || rows < FEWEST_ROWS
                || rows > MOST_ROWS
                || !table.match().keyed()) {
            return Optional.empty();
        }
        Constraints constraints = table.constraints(sessions);
        List<Link> links = constraints.rules().stream()
                .filter(parent -> parent.role() == Constraints.Role.PARENT)
                .flatMap(parent -> constraints.rules().stream()
                        .filter(child -> child.role() == Constraints.Role.CHILD
                                && child.id().equals(parent.id()))
                        .map(child -> new Link(parent, child)))
                .toList();
        return links.isEmpty()
                ? Optional.empty()
                : Optional.of(new ChainOrder(constraints, links, kind == DiffKind.onlyOn(table.side()), (int) rows));
    }

    /** Takes the fixes with their offsets, and returns the offsets in order. */
    Iterator<Long> sort(Iterator<Map.Entry<Long, Fix>> fixes) {
        long[] offsets = new long[rows];
        long[][] offered = new long[links.size()][rows];
        long[][] needed = new long[links.size()][rows];
        for (int row = 0; row < rows; row++) {
            Map.Entry<Long, Fix> entry = fixes.next();
            offsets[row] = entry.getKey();
            Row values = entry.getValue().row().leadingRow();
            for (int link = 0; link < links.size(); link++) {
                offered[link][row] = hash(links.get(link).parent(), values);
                needed[link][row] = hash(links.get(link).child(), values);
            }
        }
        List<int[]> parents = IntStream.range(0, links.size())
                .mapToObj(link -> parents(offered[link], needed[link]))
                .toList();
        int[] order = parentsFirst(parents);
        return IntStream.range(0, rows)
                .mapToObj(i -> offsets[order[deletes ? rows - 1 - i : i]])
                .iterator();
    }

    /** Zero if the row has a NULL there. */
    private long hash(Constraints.Rule rule, Row row) {
        Constraints.Token token = constraints.token(rule, row);
        return token == null ? 0 : token.values().hash(0) | 1;
    }

    /** For each row, the one among them that it refers to. */
    private int[] parents(long[] offered, long[] needed) {
        long[] sorted = offered.clone();
        Arrays.sort(sorted);
        int[] owners = new int[rows];
        for (int row = 0; row < rows; row++) {
            owners[Arrays.binarySearch(sorted, offered[row])] = row;
        }
        return Arrays.stream(needed)
                .mapToInt(hash -> hash == 0 ? NONE : Arrays.binarySearch(sorted, hash))
                .map(found -> found < 0 ? NONE : owners[found])
                .toArray();
    }

    /** A depth-first walk, with a stack of its own since a chain can be as long as the table. */
    private int[] parentsFirst(List<int[]> parents) {
        int[] order = new int[rows];
        int[] stack = new int[rows];
        BitSet seen = new BitSet(rows);
        int placed = 0;
        for (int start = 0; start < rows; start = seen.nextClearBit(start)) {
            int top = 0;
            stack[top] = start;
            seen.set(start);
            while (top >= 0) {
                int row = stack[top];
                int parent = parents.stream()
                        .mapToInt(of -> of[row])
                        .filter(found -> found != NONE && !seen.get(found))
                        .findFirst()
                        .orElse(NONE);
                if (parent == NONE) {
                    order[placed++] = stack[top--];
                } else {
                    seen.set(parent);
                    stack[++top] = parent;
                }
            }
        }
        return order;
    }
}
