package io.tablediff.engine;

import io.tablediff.connection.Databases;
import io.tablediff.plan.TablePlan;
import io.tablediff.repair.RepairTable;
import io.tablediff.strategy.TableComparer;

/** What a node keeps of one table while its run lasts. */
public record TableWork(TablePlan plan, TableComparer comparer, RepairTable records) {
    public static TableWork of(String run, Databases databases, TablePlan plan) {
        // Each run salts its hashes anew, so that not even a chance collision can hide a difference twice.
        return new TableWork(plan, new TableComparer(plan, run.hashCode()), RepairTable.of(run, databases, plan));
    }
}
