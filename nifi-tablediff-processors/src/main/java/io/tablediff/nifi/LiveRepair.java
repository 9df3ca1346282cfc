package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.plan.ChunkId;
import io.tablediff.repair.FixSpool;
import io.tablediff.repair.RepairOptions;
import io.tablediff.repair.RepairTable;
import io.tablediff.repair.RepairTables;
import io.tablediff.repair.Repairer;
import io.tablediff.run.ParkedLedger;
import io.tablediff.run.RepairTally;
import io.tablediff.run.Watchdog;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/** Applies the fixes of a live run: each chunk's as they come, and those that had to wait once all is compared. */
record LiveRepair(Task task, RepairOptions options) {

    void applyChunk(FlowFile input) {
        ChunkId id = Attributes.chunkId(input);
        ProcessSession session = task.session();
        if (!task.runs().chunks().isOpen(id)) {
            task.log().info("Dropping the fixes of [{}], which its run no longer waits for", id);
            session.remove(input);
            return;
        }
        String label = input.getAttribute(Attributes.TABLE);
        try (Watchdog.Activity working = task.runs().watchdog().working();
                RecordFile waiting = new RecordFile(session, () -> task.settled(session.create(input)))) {
            RepairTally tally;
            try (RepairOutput output = new RepairOutput(task, any -> input)) {
                tally = output.tally(label);
                FixFiles.read(
                        task,
                        input,
                        tables(id.run()),
                        fixes -> repairer(output, List.of(input)).applyEarly(fixes, fix -> waiting.add(fix, null)));
            }
            Optional<FlowFile> parked = waiting.finish();
            parked.ifPresent(flowFile -> session.transfer(
                    session.putAttribute(flowFile, Attributes.STAGE, Attributes.WAITING), ApplyRowFixes.WAITING));
            session.remove(input);
            task.commitThen(() -> task.runs().chunks().repaired(id, tally, parked.isPresent()));
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            task.retryOrFail(
                    List.of(input), label, e, cause -> task.runs().chunks().fail(id, cause));
        }
    }

    /** False if no waiting fix was due. */
    boolean applyWaiting() {
        Predicate<FlowFile> isWaiting = flowFile -> Attributes.WAITING.equals(flowFile.getAttribute(Attributes.STAGE));
        Optional<ParkedLedger.Due> due = task.runs().parked().due();
        if (due.isEmpty()) {
            // Taken before the checkpoint is read again, so that fixes of a run that began meanwhile are not dropped.
            Optional<String> live = task.runs().parked().liveRun();
            List<FlowFile> others = task.takeAll(
                    isWaiting.and(flowFile -> !live.equals(Optional.of(flowFile.getAttribute(Attributes.RUN)))));
            Optional<String> liveNow = task.runs().parked().liveRun();
            others.forEach(flowFile -> dropOrReturn(flowFile, !liveNow.equals(live)));
            return false;
        }
        List<FlowFile> all =
                task.takeAll(isWaiting.and(flowFile -> due.get().run().equals(flowFile.getAttribute(Attributes.RUN))));
        List<FlowFile> inputs = FixFiles.onePerChunk(
                all.stream()
                        .filter(flowFile -> isDue(due.get(), Attributes.chunkId(flowFile)))
                        .toList(),
                Comparator.reverseOrder());
        task.session().remove(Sets.difference(Set.copyOf(all), Set.copyOf(inputs)));
        if (!inputs.isEmpty()) {
            applyDue(due.get(), inputs);
        }
        return !inputs.isEmpty();
    }

    private void dropOrReturn(FlowFile flowFile, boolean unsure) {
        if (unsure) {
            task.session().transfer(flowFile);
        } else {
            task.session().remove(flowFile);
        }
    }

    private void applyDue(ParkedLedger.Due due, List<FlowFile> inputs) {
        Map<Integer, BitSet> held = new TreeMap<>();
        Map<String, FlowFile> parents = new HashMap<>();
        for (FlowFile input : inputs) {
            ChunkId id = Attributes.chunkId(input);
            held.computeIfAbsent(id.table(), table -> new BitSet()).set(id.chunk());
            parents.putIfAbsent(input.getAttribute(Attributes.TABLE), input);
        }
        Function<RepairTable, FlowFile> parent = table -> requireNonNull(parents.get(table.label()));
        ToIntFunction<RepairTable> number =
                table -> Attributes.chunkId(parent.apply(table)).table();
        // A fix on another node may be what a stuck one waits for. A sweep then brings them together.
        boolean mayFail = held.equals(due.chunks()) || due.lastChance();
        Set<Integer> unfinished = new HashSet<>();
        Map<Integer, String> errors = new HashMap<>();
        try (Watchdog.Activity working = task.runs().watchdog().working();
                FixSpool fixes = new FixSpool()) {
            RepairTables tables = tables(due.run());
            inputs.forEach(input -> FixFiles.read(task, input, tables, all -> all.forEachRemaining(fixes::add)));
            Map<RepairTable, String> refusals = new HashMap<>();
            for (RepairTable table : fixes.guardedTables(task.runs().policy())) {
                requireNonNull(due.totals().get(number.applyAsInt(table)))
                        .refuseDeletes(task.runs().policy(), fixes.count(table, DiffKind.TARGET_ONLY))
                        .ifPresent(refusal -> {
                            refusals.put(table, refusal);
                            errors.put(number.applyAsInt(table), refusal);
                            task.log().error("Table [{}]: {}", table.label(), refusal);
                        });
            }
            RepairOutput output = new RepairOutput(task, parent);
            try (output) {
                repairer(output, inputs)
                        .applyAll(
                                fixes,
                                refusals,
                                mayFail
                                        ? fix -> output.unapplied(fix, Outcome.FAILED, fix.reason())
                                        : fix -> unfinished.add(number.applyAsInt(fix.table())));
            }
            task.session().remove(inputs);
            task.commitThen(() -> task.runs()
                    .parked()
                    .done(
                            due.run(),
                            held,
                            table -> output.tally(
                                    requireNonNull(due.totals().get(table)).table()),
                            errors,
                            unfinished));
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            task.retryOrFail(
                    inputs,
                    String.join(", ", parents.keySet()),
                    e,
                    cause -> task.runs().parked().fail(due.run(), held.keySet(), cause));
        }
    }

    private static boolean isDue(ParkedLedger.Due due, ChunkId id) {
        return due.chunks().getOrDefault(id.table(), new BitSet()).get(id.chunk());
    }

    private RepairTables tables(String run) {
        return new RepairTables(task.sessions(), () -> task.runs().tables().databases(task.sessions(), run));
    }

    private Repairer repairer(RepairOutput output, List<FlowFile> inputs) {
        Map<String, Boolean> caughtUp = new HashMap<>();
        inputs.forEach(input -> caughtUp.merge(
                input.getAttribute(Attributes.TABLE),
                Boolean.parseBoolean(input.getAttribute(Attributes.CAUGHT_UP)),
                Boolean::logicalAnd));
        caughtUp.values().removeIf(proven -> !proven);
        return new Repairer(task.sessions(), task.runs().policy(), options.withCaughtUp(caughtUp.keySet()), output);
    }
}
