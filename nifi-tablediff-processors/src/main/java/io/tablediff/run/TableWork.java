package io.tablediff.run;

import io.tablediff.checksum.TableChecksums;
import io.tablediff.compare.Origin;
import io.tablediff.compare.RowSieve;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.TablePair;
import io.tablediff.plan.TablePlan;
import io.tablediff.repair.RepairTable;

/** What a node keeps of one table while its run lasts. */
public record TableWork(
        TablePlan plan, RangeSplitter splitter, TableChecksums checksums, RowSieve sieve, RepairTable records) {
    public static TableWork of(String run, Databases databases, TablePlan plan) {
        RangeSplitter splitter = new RangeSplitter(plan);
        TablePair table = plan.settings().table();
        Origin origin = new Origin(
                run,
                table.names(),
                databases.identities(),
                plan.match().rules(),
                null,
                plan.filtered() ? Origin.UNKNOWN_ROWS : null);
        // Each run salts its hashes anew, so that not even a chance collision can hide a difference twice.
        TableChecksums checksums = new TableChecksums(plan, splitter, run.hashCode());
        return new TableWork(
                plan,
                splitter,
                checksums,
                new RowSieve(plan, checksums),
                new RepairTable(table.label(), origin, plan.match()));
    }
}
