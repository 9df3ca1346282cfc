package io.tablediff.engine;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffException;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.Layout;
import io.tablediff.plan.Selection;
import io.tablediff.plan.TableFinder;
import io.tablediff.plan.TablePair;
import io.tablediff.plan.TablePlan;
import io.tablediff.plan.TableSpec;
import io.tablediff.run.Event;
import io.tablediff.run.RunSpec;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.ComparisonSpec;
import java.time.Duration;
import java.util.List;

/** What a node keeps of a run, so that no chunk describes its table again. Ends a run that no longer fits the databases. */
public final class RunCache {
    private static final int MOST_TABLES = 512;
    private static final int MOST_RUNS = 4;

    private final CheckpointStore store;
    private final Cache<TableKey, TableWork> tables = CacheBuilder.newBuilder()
            .maximumSize(MOST_TABLES)
            .expireAfterAccess(Duration.ofMinutes(30))
            .build();
    private final Cache<String, Databases> databases =
            CacheBuilder.newBuilder().maximumSize(MOST_RUNS).build();
    private final Cache<String, List<TablePair>> selections =
            CacheBuilder.newBuilder().maximumSize(MOST_RUNS).build();
    private final LoadingCache<Comparison, ComparisonSpec> specs =
            CacheBuilder.newBuilder().maximumSize(MOST_RUNS).build(CacheLoader.from(ComparisonSpec::parse));

    private record TableKey(String run, TablePair table, Layout layout) {}

    RunCache(CheckpointStore store) {
        this.store = store;
    }

    public TableWork table(Sessions sessions, Chunk chunk) {
        return table(sessions, chunk.id().run(), chunk.databases(), chunk.comparison(), chunk.table(), chunk.layout());
    }

    public Databases databases(Sessions sessions, String run) {
        Databases known = databases.getIfPresent(run);
        if (known == null) {
            known = Databases.identify(sessions);
            databases.put(run, known);
        }
        return known;
    }

    TableWork table(Sessions sessions, RunSpec run, TablePair pair, Layout layout) {
        return table(sessions, run.id(), run.databases(), run.comparison(), pair, layout);
    }

    /** Chooses a table's layout. */
    TableWork plan(Sessions sessions, RunSpec run, TablePair pair) {
        Databases found = databases(sessions, run.id(), run.databases());
        return remember(
                run.id(), found, new TableFinder(sessions, found).plan(specs.getUnchecked(run.comparison()), pair));
    }

    /** The run's tables in order. The state has no room for a long list, so each node selects it for itself. */
    List<TablePair> selection(Sessions sessions, RunSpec run) {
        List<TablePair> known = run.listed() != null ? run.listed() : selections.getIfPresent(run.id());
        if (known != null) {
            return known;
        }
        Selection selection = new TableFinder(sessions, databases(sessions, run.id(), run.databases()))
                .select(specs.getUnchecked(run.comparison()));
        if (!selection.fingerprint().equals(run.selection())) {
            throw discard(run.id(), "a table that Tables selects was created, dropped or renamed");
        }
        selections.put(run.id(), selection.tables());
        return selection.tables();
    }

    void remember(String run, Databases identified, Selection selection) {
        databases.put(run, identified);
        selections.put(run, selection.tables());
    }

    private TableWork table(
            Sessions sessions, String run, String fingerprint, Comparison comparison, TablePair pair, Layout layout) {
        TableWork known = tables.getIfPresent(new TableKey(run, pair, layout));
        if (known != null) {
            return known;
        }
        Databases found = databases(sessions, run, fingerprint);
        TablePlan plan = TablePlan.follow(sessions, new TableSpec(specs.getUnchecked(comparison), pair), layout)
                .orElseThrow(() -> discard(run, "the columns of " + pair.label() + " have changed"));
        return remember(run, found, plan);
    }

    private Databases databases(Sessions sessions, String run, String fingerprint) {
        Databases found = databases(sessions, run);
        if (!found.fingerprint().equals(fingerprint)) {
            throw discard(run, "a pool now leads to another database");
        }
        return found;
    }

    private TableWork remember(String run, Databases found, TablePlan plan) {
        TableWork work = TableWork.of(run, found, plan);
        tables.put(new TableKey(run, plan.settings().table(), plan.layout()), work);
        return work;
    }

    private DiffException discard(String run, String why) {
        String cause = "The checkpoint was discarded because " + why;
        store.tell(run, new Event.Abandoned(cause));
        return new DiffException(cause);
    }
}
