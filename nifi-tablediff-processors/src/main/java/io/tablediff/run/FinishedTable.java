package io.tablediff.run;

import io.tablediff.plan.TablePair;
import org.jspecify.annotations.Nullable;

/** A table as it leaves its run. The facts are null if it could not be described. */
public record FinishedTable(TablePair pair, @Nullable TableFacts facts, boolean verifying, TableResult result) {}
