package io.tablediff.compare;

import io.tablediff.model.Both;
import io.tablediff.model.ColumnRules;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Where a diff record came from: all that a repair needs to pair the tables again as the comparison did.
 *
 * @param databases a fingerprint of each database, to refuse a file that was made for others
 * @param undoes in an undo record, the side whose earlier state {@code source} holds; both tables are then that side's
 */
public record Origin(
        String run,
        Both<TableName> tables,
        Both<String> databases,
        ColumnRules rules,
        @Nullable Side undoes) {}
