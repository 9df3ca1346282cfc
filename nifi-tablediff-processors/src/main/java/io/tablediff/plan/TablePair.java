package io.tablediff.plan;

import io.tablediff.model.Both;
import io.tablediff.model.TableName;
import io.tablediff.settings.NamePattern;

/**
 * One table of a run.
 *
 * @param label its name in records and summaries: the source's, with the schema if the user typed one
 */
public record TablePair(String label, Both<TableName> names) {
    /** Whether a per-table setting is meant for this table. */
    public boolean answersTo(NamePattern name) {
        return names.any(name::matches);
    }
}
