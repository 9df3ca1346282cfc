package io.tablediff.dialect.generic;

import io.tablediff.sql.Column;
import io.tablediff.sql.Table;
import io.tablediff.sql.Writes;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** Locks and writes as far as a driver's metadata describes them. */
public class GenericWrites implements Writes {
    private final Vendor vendor;
    private final boolean selectsForUpdate;
    private final boolean repeatsReads;

    public GenericWrites(DatabaseMetaData metadata) throws SQLException {
        vendor = Vendor.of(metadata.getDatabaseProductName());
        selectsForUpdate = metadata.supportsSelectForUpdate();
        repeatsReads = metadata.supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ);
    }

    @Override
    public String lockClause() {
        return selectsForUpdate ? " FOR UPDATE" : "";
    }

    /** Below this level, engines that lock by cursor let go of a row as soon as it has been read. */
    @Override
    public int writeIsolation() {
        return repeatsReads ? Connection.TRANSACTION_REPEATABLE_READ : Connection.TRANSACTION_NONE;
    }

    @Override
    public String identityOverride(Table table) {
        return vendor.overridesIdentity()
                        && table.columns().stream().anyMatch(column -> column.is(Column.Trait.IDENTITY))
                ? " OVERRIDING SYSTEM VALUE"
                : "";
    }
}
