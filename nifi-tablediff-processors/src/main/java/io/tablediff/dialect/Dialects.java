package io.tablediff.dialect;

import io.tablediff.dialect.derby.DerbyDialect;
import io.tablediff.dialect.duckdb.DuckDbDialect;
import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.dialect.h2.H2Dialect;
import io.tablediff.dialect.hsqldb.HsqlDbDialect;
import io.tablediff.dialect.mysql.MySqlDialect;
import io.tablediff.dialect.postgresql.PostgreSqlDialect;
import io.tablediff.dialect.sqlite.SqliteDialect;
import io.tablediff.sql.Dialect;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** The one place that knows every dialect. */
public final class Dialects {
    private Dialects() {}

    public static Dialect of(DatabaseMetaData metadata) throws SQLException {
        return switch (metadata.getDatabaseProductName()) {
            case "PostgreSQL" -> new PostgreSqlDialect(metadata);
            case "MySQL", "MariaDB" -> new MySqlDialect(metadata);
            case "H2" -> new H2Dialect(metadata);
            case "SQLite" -> new SqliteDialect(metadata);
            case "DuckDB" -> new DuckDbDialect(metadata);
            case "Apache Derby" -> new DerbyDialect(metadata);
            case "HSQL Database Engine" -> new HsqlDbDialect(metadata);
            default -> new GenericDialect(metadata);
        };
    }
}
