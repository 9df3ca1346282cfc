package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.plan.TableMatch;
import io.tablediff.sql.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Orders edits so that no unique or foreign key is broken on the way. Where edits wait for each other in a circle, one
 * of them first moves to a spare value or drops its reference, and the circle becomes one unit.
 */
final class FixOrder {
    private final Sessions sessions;
    private final SpareValues spares;
    private final List<Node> nodes = new ArrayList<>();
    private final Queue<Node> ready = new PriorityQueue<>(Comparator.comparingInt(node -> node.rank));
    private final List<Unit> units = new ArrayList<>();

    // The unit being built: it cannot end while a node in `unfinished` is still to be written.
    private final Set<Node> unfinished = new LinkedHashSet<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<Step> lastSteps = new ArrayList<>();

    /** Steps that must share a transaction. */
    record Unit(List<Step> steps) {
        List<Edit> edits() {
            return steps.size() == 1
                    ? List.of(steps.getFirst().edit())
                    : steps.stream().map(Step::edit).distinct().toList();
        }
    }

    private static final class Node {
        private final Edit edit;
        private final int rank;
        private final Set<Wait> waits = new LinkedHashSet<>();
        private final List<Wait> waiters = new ArrayList<>();
        private final List<Integer> postponed = new ArrayList<>();
        private @Nullable Row current;
        private boolean done;

        Node(Edit edit, int rank) {
            this.edit = edit;
            this.rank = rank;
            this.current = edit.before();
        }
    }

    /** A node's part in one rule. */
    private record Party(Node node, Constraints.Rule rule) {}

    private record Wait(Party waiter, Party blocker) {}

    private FixOrder(Sessions sessions, List<Edit> edits) {
        this.sessions = sessions;
        this.spares = new SpareValues(sessions, edits);
        edits.forEach(edit -> nodes.add(new Node(edit, nodes.size())));
    }

    /** So that statements go in batches. Deletes come first. */
    private static List<Edit> likeWithLike(List<Edit> edits) {
        Map<List<Object>, List<Edit>> alike = new LinkedHashMap<>();
        for (Edit edit : edits) {
            alike.computeIfAbsent(
                            List.of(
                                    edit.table(),
                                    edit.before() == null,
                                    edit.after() == null,
                                    Step.whole(edit).assigned()),
                            shape -> new ArrayList<>())
                    .add(edit);
        }
        return alike.values().stream()
                .sorted(Comparator.comparing(group -> group.getFirst().after() != null))
                .flatMap(List::stream)
                .toList();
    }

    /** The edits are all for one database. */
    static List<Unit> of(Sessions sessions, List<Edit> edits) {
        List<Edit> sorted = likeWithLike(edits);
        if (edits.stream()
                .allMatch(edit ->
                        edit.table().constraints(sessions, edit.side()).rules().isEmpty())) {
            return sorted.stream()
                    .map(edit -> new Unit(List.of(Step.whole(edit))))
                    .toList();
        }
        FixOrder order = new FixOrder(sessions, sorted);
        order.link();
        order.nodes.stream().filter(node -> node.waits.isEmpty()).forEach(order.ready::add);
        for (Node node : order.nodes) {
            while (!node.done || !order.unfinished.isEmpty()) {
                if (order.ready.isEmpty()) {
                    order.breakCircle(
                            order.unfinished.isEmpty()
                                    ? node
                                    : order.unfinished.iterator().next());
                } else {
                    order.write(order.ready.remove());
                }
            }
        }
        return order.units;
    }

    /**
     * A unique value is taken after it is given up; a child arrives after its parent; a parent leaves after its children.
     */
    private void link() {
        Map<List<Object>, List<Party>> offers = new HashMap<>();
        List<Map.Entry<List<Object>, Party>> needs = new ArrayList<>();
        for (Node node : nodes) {
            Constraints constraints = node.edit.table().constraints(sessions, node.edit.side());
            for (Constraints.Rule rule : constraints.rules()) {
                List<Object> left = constraints.token(rule, node.edit.before());
                List<Object> taken = constraints.token(rule, node.edit.after());
                boolean parent = rule.role() == Constraints.Role.PARENT;
                List<Object> offered = parent ? taken : left;
                List<Object> needed = parent ? left : taken;
                if (offered != null && !offered.equals(needed)) {
                    offers.computeIfAbsent(List.of(offered, parent), token -> new ArrayList<>())
                            .add(new Party(node, rule));
                }
                if (needed != null && !needed.equals(offered)) {
                    needs.add(Map.entry(List.of(needed, rule.role() == Constraints.Role.CHILD), new Party(node, rule)));
                }
            }
        }
        for (Map.Entry<List<Object>, Party> need : needs) {
            for (Party blocker : offers.getOrDefault(need.getKey(), List.of())) {
                Wait wait = new Wait(need.getValue(), blocker);
                Node waiter = wait.waiter().node();
                // A row that refers to itself can arrive in one step, but InnoDB does not let it leave.
                if ((blocker.node().rank != waiter.rank || waiter.edit.after() == null) && waiter.waits.add(wait)) {
                    blocker.node().waiters.add(wait);
                }
            }
        }
    }

    private void write(Node node) {
        Row after = node.edit.after();
        Row to = after;
        for (int position : node.postponed) {
            to = requireNonNull(to).with(position, null);
        }
        steps.add(new Step(node.edit, node.current, to));
        if (!node.postponed.isEmpty()) {
            lastSteps.add(new Step(node.edit, to, after));
        }
        node.done = true;
        unfinished.remove(node);
        node.waiters.forEach(this::release);
        if (unfinished.isEmpty()) {
            steps.addAll(lastSteps);
            units.add(new Unit(List.copyOf(steps)));
            steps.clear();
            lastSteps.clear();
        }
    }

    private void release(Wait wait) {
        Node waiter = wait.waiter().node();
        if (waiter.waits.remove(wait) && waiter.waits.isEmpty()) {
            ready.add(waiter);
        }
    }

    private void breakCircle(Node start) {
        Map<Node, Wait> path = new LinkedHashMap<>();
        Node node = start;
        while (!path.containsKey(node)) {
            Wait wait = node.waits.iterator().next();
            path.put(node, wait);
            node = wait.blocker().node();
        }
        int first = node.rank;
        List<Wait> circle = path.values().stream()
                .dropWhile(wait -> wait.waiter().node().rank != first)
                .toList();
        circle.forEach(wait -> unfinished.add(wait.waiter().node()));
        // If nothing can step aside the database decides: a deferred constraint passes, any other fails the unit.
        release(circle.stream().filter(this::stepAside).findFirst().orElse(circle.getFirst()));
    }

    private boolean stepAside(Wait wait) {
        boolean awaitsParent = wait.waiter().rule().role() == Constraints.Role.CHILD;
        Party party = awaitsParent ? wait.waiter() : wait.blocker();
        Node node = party.node();
        TableMatch match = node.edit.table().match();
        List<Integer> movable = party.rule().positions().stream()
                .filter(position -> !match.keyPositions().contains(position)
                        && !node.edit.columns().get(position).is(Column.Trait.GENERATED))
                .toList();
        Optional<Integer> nullable = movable.stream()
                .filter(position -> node.edit.columns().get(position).nullable())
                .findFirst();
        if (awaitsParent) {
            nullable.ifPresent(node.postponed::add);
            return nullable.isPresent();
        }
        Row from = requireNonNull(node.current);
        Optional<Row> aside = nullable.map(position -> from.with(position, null));
        if (aside.isEmpty() && party.rule().role() == Constraints.Role.UNIQUE) {
            // A column that changes anyway is the least likely to be referenced.
            List<Integer> changing = Step.whole(node.edit).assigned();
            aside = movable.stream()
                    .sorted(Comparator.comparing(position -> !changing.contains(position)))
                    .flatMap(position ->
                            spares.find(node.edit, position).map(spare -> from.with(position, spare)).stream())
                    .findFirst();
        }
        aside.ifPresent(row -> {
            steps.add(new Step(node.edit, from, row));
            node.current = row;
        });
        return aside.isPresent();
    }
}
