package io.tablediff.run;

import io.tablediff.plan.Chunk;
import io.tablediff.plan.SchemaDifference;
import java.util.List;

/** Hears what planning brings forth. Called from several threads. */
public interface PlanListener {
    void chunk(Chunk chunk);

    void schemaDifferences(String run, int table, List<SchemaDifference> differences);

    /** The table fails, or can at best be incomplete. */
    void problem(String run, int table, String label, String cause);
}
