package io.tablediff.engine;

import com.google.common.collect.Iterators;
import io.tablediff.model.Outcome;
import io.tablediff.repair.Fix;
import io.tablediff.repair.RepairLog;
import io.tablediff.repair.RepairTable;
import io.tablediff.settings.SyncPolicy;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Keeps the fixes of a table that the guard has refused from being applied. */
final class Refusals {
    private Refusals() {}

    /** Reports those fixes as failed, and passes on the others. Rows that the policy leaves anyway are passed on too. */
    static Iterator<Fix> filter(
            Iterator<Fix> fixes, Function<RepairTable, Optional<String>> refusals, SyncPolicy policy, RepairLog log) {
        Set<RepairTable> told = new HashSet<>();
        return Iterators.filter(fixes, fix -> {
            Optional<String> refusal = refusals.apply(fix.table())
                    .filter(cause ->
                            fix.table().writtenSide(fix.row().kind(), policy).isPresent());
            refusal.ifPresent(cause -> {
                if (told.add(fix.table())) {
                    log.refused(fix.table(), cause);
                }
                log.unapplied(fix, Outcome.FAILED, cause);
            });
            return refusal.isEmpty();
        });
    }
}
