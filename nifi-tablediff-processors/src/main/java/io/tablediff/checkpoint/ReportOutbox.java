package io.tablediff.checkpoint;

import static java.util.Objects.requireNonNull;

import io.tablediff.run.FinishedTable;
import io.tablediff.run.RunEnding;
import io.tablediff.run.TableResult;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What waits for ReportDiffRuns: the results of finished tables, and the runs that have ended. A flow need not have that
 * processor, so the outbox is bounded. What gives way is logged, and named in the next summary.
 */
public final class ReportOutbox {
    private static final int MOST_RUNS = 20;
    private static final int MOST_CHARACTERS = 350_000;
    private static final Duration CLAIM_LIFE = Duration.ofMinutes(30);

    final NavigableMap<String, ResultPage> pages = new TreeMap<>();

    /** By id, and so the oldest first. */
    final NavigableMap<String, Ended> ended = new TreeMap<>();

    @Nullable
    Dropped dropped;

    /** The reporter is the service instance that has claimed the run, if one has. */
    record Ended(RunEnding ending, @Nullable String reporter, long claimedAt) {
        String run() {
            return ending.summary().run();
        }
    }

    /** The runs that were never reported. */
    record Dropped(long runs, String last, Status worst) {}

    /** The oldest run that is still to be reported. */
    public Optional<String> next() {
        return Optional.ofNullable(ended.firstEntry()).map(Map.Entry::getKey);
    }

    public boolean holds(String run) {
        return ended.containsKey(run);
    }

    /** Empty if the run has been reported meanwhile. */
    public Optional<RunReport> report(String run) {
        List<String> notes = dropped == null
                ? List.of()
                : List.of("The summaries of " + dropped.runs() + " earlier runs, up to " + dropped.last()
                        + ", were dropped because ReportDiffRuns did not take them. The worst of them was "
                        + dropped.worst().label());
        return Optional.ofNullable(ended.get(run))
                .map(entry ->
                        new RunReport(entry.ending(), List.copyOf(pagesOf(run).values()), notes));
    }

    /** The pages that take no more results, for {@link ResultArchive}. A run's last page stays, as it numbers the next. */
    public List<ResultPage> closedPages(String run) {
        return pagesOf(run).descendingMap().values().stream().skip(1).toList();
    }

    public void archived(List<ResultPage> moved) {
        moved.forEach(page -> pages.remove(page.name()));
    }

    /** True if this instance may report the run. In a cluster, another node may be at it already. */
    public boolean claim(String run, String instance, boolean clustered, long now) {
        Ended entry = ended.get(run);
        if (entry == null
                || (clustered
                        && entry.reporter() != null
                        && !entry.reporter().equals(instance)
                        && now - entry.claimedAt() < CLAIM_LIFE.toMillis())) {
            return false;
        }
        ended.put(run, new Ended(entry.ending(), instance, now));
        return true;
    }

    public void reported(String run) {
        ended.remove(run);
        pagesOf(run).clear();
        dropped = null;
    }

    /** Returns what the operator should hear. */
    List<String> add(String run, List<FinishedTable> finished) {
        finished.forEach(table -> add(run, table.result()));
        return finished.isEmpty() ? List.of() : makeRoom(run);
    }

    /** Returns what the operator should hear. */
    List<String> end(RunEnding ending) {
        String run = ending.summary().run();
        ended.put(run, new Ended(ending, null, 0));
        return makeRoom(run);
    }

    /** Takes a summary that has its tables in it. */
    void adopt(RunSummary whole) {
        int tables = whole.tables().size();
        for (int number = 0; number < tables; number++) {
            add(whole.run(), new TableResult(number, 0, whole.tables().get(number)));
        }
        RunEnding ending =
                new RunEnding(whole.with(List.of(), List.of()), tables, tables, whole.differences(), null, false);
        ended.put(whole.run(), new Ended(ending, null, 0));
    }

    private void add(String run, TableResult result) {
        Map.Entry<String, ResultPage> last = pagesOf(run).lastEntry();
        ResultPage page = last != null && last.getValue().hasRoom()
                ? last.getValue().plus(result)
                : ResultPage.of(run, last == null ? 0 : last.getValue().number() + 1, List.of(result));
        pages.put(page.name(), page);
    }

    /** Older runs give way first, and then the oldest pages of the newest run. Its verdict does not depend on them. */
    private List<String> makeRoom(String newest) {
        List<String> warnings = new ArrayList<>();
        for (String run : List.copyOf(ended.keySet())) {
            if (!run.equals(newest) && (ended.size() > MOST_RUNS || characters() > MOST_CHARACTERS)) {
                Status status =
                        requireNonNull(ended.remove(run)).ending().summary().status();
                pagesOf(run).clear();
                dropped = dropped == null
                        ? new Dropped(1, run, status)
                        : new Dropped(dropped.runs() + 1, run, dropped.worst().orWorse(status));
                warnings.add("The summary of run [" + run + "], which ended as " + status.label()
                        + ", is dropped because no ReportDiffRuns took it");
            }
        }
        while (characters() > MOST_CHARACTERS && pagesOf(newest).size() > 1) {
            pagesOf(newest).pollFirstEntry();
        }
        return warnings;
    }

    /** An ended run counts with its settings, which can be long. */
    private int characters() {
        return pages.values().stream().mapToInt(page -> page.packed().length()).sum()
                + ended.values().stream()
                        .mapToInt(
                                entry -> String.valueOf(entry.ending().summary().settings())
                                        .length())
                        .sum();
    }

    private NavigableMap<String, ResultPage> pagesOf(String run) {
        return pages.subMap(run + ".", true, run + "/", false);
    }
}
