package io.tablediff.dialect.derby;

import io.tablediff.dialect.generic.GenericCatalog;
import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.dialect.generic.GenericWrites;
import io.tablediff.dialect.generic.IdentityCounter;
import io.tablediff.dialect.generic.JdbcColumn;
import io.tablediff.model.DiffException;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sequence;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Apache Derby 10. */
public final class DerbyDialect extends GenericDialect {
    public DerbyDialect(DatabaseMetaData metadata) throws SQLException {
        super(metadata, new DerbyWrites(metadata));
    }

    @Override
    public Catalog catalog() {
        return new GenericCatalog(this::type) {
            @Override
            public Optional<Sequence> sequence(Session session, Table table, Column column) {
                Sql sql = Sql.of(
                        "VALUES SYSCS_UTIL.SYSCS_PEEK_AT_IDENTITY(",
                        Sql.value(table.name().schema()),
                        ", ",
                        Sql.value(table.name().name()),
                        ")");
                return Optional.of(new IdentityCounter(table, column, sql));
            }
        };
    }

    @Override
    protected ColumnType.Builder type(JdbcColumn column) {
        ColumnType.Builder type = super.type(column);
        return switch (column.jdbcType()) {
            case Types.REAL, Types.DOUBLE -> type.accepts(value -> !Numbers.isSpecial(value));
            case Types.DATE -> type.bind(value -> fromText("DATE", value));
            case Types.TIME -> type.bind(value -> fromText("TIME", value));
            case Types.TIMESTAMP -> type.bind(value -> fromText("TIMESTAMP", value));
            case Types.BLOB, Types.LONGVARBINARY ->
                type.unsearchable().exactMatch((name, value) -> {
                    throw new DiffException(
                            "Derby cannot search the " + column.typeName() + " column " + name + " for a value");
                });
            default -> type;
        };
    }

    @Override
    public String literal(Sql.Value value) {
        String standard = super.literal(value);
        if (value.object() == null) {
            return "CAST(NULL AS " + typeOfNull(value.jdbcType()) + ")";
        }

        return value.jdbcType() == Types.BLOB ? "CAST(" + standard + " AS BLOB)" : standard;
    }

    /** A select list cannot hold a NULL without a type. */
    private static String typeOfNull(int jdbcType) {
        return switch (jdbcType) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> "CHAR FOR BIT DATA";
            case Types.VARCHAR, Types.LONGVARCHAR -> "CHAR";
            default -> JDBCType.valueOf(jdbcType).getName();
        };
    }

    /** Derby takes constants and batched parameters through the JVM's zone, but not what it computes from text. */
    private static Sql fromText(String function, @Nullable String value) {
        return Sql.of(
                function,
                "(TRIM(CAST(",
                Sql.value(value == null ? null : Times.toSql(value), Types.VARCHAR),
                " AS VARCHAR(40))))");
    }

    private static final class DerbyWrites extends GenericWrites {
        DerbyWrites(DatabaseMetaData metadata) throws SQLException {
            super(metadata);
        }

        @Override
        public List<String> scriptOpening() {
            return List.of("AUTOCOMMIT OFF");
        }
    }
}
