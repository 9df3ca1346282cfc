package io.tablediff.run;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffException;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.Layout;
import io.tablediff.plan.TablePlan;
import io.tablediff.plan.TableSpec;
import io.tablediff.settings.ComparisonSpec;
import java.time.Duration;
import java.util.List;

/** Spares each chunk from describing its table again, and notices when a run no longer fits the databases. */
public final class TableCache {
    private static final int MOST_TABLES = 512;

    private final ChunkLedger ledger;
    private final Cache<List<Object>, TableWork> tables = CacheBuilder.newBuilder()
            .maximumSize(MOST_TABLES)
            .expireAfterAccess(Duration.ofMinutes(30))
            .build();
    private final Cache<String, Databases> databases =
            CacheBuilder.newBuilder().maximumSize(4).build();

    TableCache(ChunkLedger ledger) {
        this.ledger = ledger;
    }

    public TableWork of(Sessions sessions, Chunk chunk) {
        return of(
                sessions,
                chunk.id().run(),
                chunk.databases(),
                new TableSpec(ComparisonSpec.parse(chunk.comparison()), chunk.table()),
                chunk.layout());
    }

    public Databases databases(Sessions sessions, String run) {
        Databases known = databases.getIfPresent(run);
        return known != null ? known : remember(run, Databases.identify(sessions));
    }

    Databases remember(String run, Databases identified) {
        databases.put(run, identified);
        return identified;
    }

    /** Discards the run if the pools now lead elsewhere. */
    Databases databases(Sessions sessions, String run, String fingerprint) {
        Databases found = databases(sessions, run);
        if (!found.fingerprint().equals(fingerprint)) {
            throw discard(run, "The checkpoint was discarded because a pool now leads to another database");
        }
        return found;
    }

    TableWork of(Sessions sessions, String run, String databasesFingerprint, TableSpec settings, Layout layout) {
        TableWork known = tables.getIfPresent(List.of(run, settings.table(), layout));
        if (known != null) {
            return known;
        }
        Databases found = databases(sessions, run, databasesFingerprint);
        TablePlan plan = TablePlan.follow(sessions, settings, layout)
                .orElseThrow(() -> discard(
                        run,
                        "The checkpoint was discarded because the columns of "
                                + settings.table().label() + " have changed"));
        return remember(run, found, plan);
    }

    TableWork remember(String run, Databases found, TablePlan plan) {
        TableWork work = TableWork.of(run, found, plan);
        tables.put(List.of(run, plan.settings().table(), plan.layout()), work);
        return work;
    }

    private DiffException discard(String run, String cause) {
        ledger.discard(run, cause);
        return new DiffException(cause);
    }
}
