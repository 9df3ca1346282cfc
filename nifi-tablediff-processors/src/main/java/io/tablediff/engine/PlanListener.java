package io.tablediff.engine;

import io.tablediff.plan.Chunk;
import io.tablediff.plan.SchemaDifference;
import java.util.List;

/** Hears what planning brings forth. Called from several threads. */
public interface PlanListener {
    void chunk(Chunk chunk);

    /** Only the generator has a route for them. The summary names them all the same. */
    boolean wantsSchemaDifferences();

    void schemaDifferences(String run, int table, List<SchemaDifference> differences);

    /** The table fails, or can at best be incomplete. */
    void problem(String run, int table, String label, String cause);
}
