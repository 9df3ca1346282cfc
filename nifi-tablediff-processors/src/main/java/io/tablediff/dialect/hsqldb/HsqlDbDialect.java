package io.tablediff.dialect.hsqldb;

import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.dialect.generic.GenericWrites;
import io.tablediff.dialect.generic.JdbcColumn;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** HSQLDB 2. */
public final class HsqlDbDialect extends GenericDialect {
    public HsqlDbDialect(DatabaseMetaData metadata) throws SQLException {
        super(metadata, new HsqlDbWrites(metadata));
    }

    /** The engine's calendar is Julian before October 1582. Only text is bound without a shift to it. */
    @Override
    protected ColumnType.Builder type(JdbcColumn column) {
        return switch (column.jdbcType()) {
            case Types.DATE -> fromText(column, "DATE");
            case Types.TIMESTAMP -> fromText(column, "TIMESTAMP(9)");
            case Types.TIMESTAMP_WITH_TIMEZONE -> fromText(column, "TIMESTAMP(9) WITH TIME ZONE");
            default -> super.type(column);
        };
    }

    private ColumnType.Builder fromText(JdbcColumn column, String type) {
        ColumnType.Builder standard = super.type(column);
        return standard.accepts(
                        standard.build().accepts().and(value -> value.matches("(?!0000|1582-10-(0[5-9]|1[0-4]))\\d.*")))
                .bind(value -> Sql.of(
                        "CAST(",
                        Sql.value(value == null ? null : value.replace('T', ' ').replace("Z", "+00:00"), Types.VARCHAR),
                        " AS " + type + ")"));
    }

    private static final class HsqlDbWrites extends GenericWrites {
        HsqlDbWrites(DatabaseMetaData metadata) throws SQLException {
            super(metadata);
        }

        @Override
        public List<String> scriptOpening() {
            return List.of("SET AUTOCOMMIT FALSE");
        }
    }
}
