package io.tablediff.dialect.h2;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.tablediff.dialect.generic.GenericCatalog;
import io.tablediff.dialect.generic.IdentityCounter;
import io.tablediff.dialect.generic.JdbcColumn;
import io.tablediff.model.TableName;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Index;
import io.tablediff.sql.Sequence;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads INFORMATION_SCHEMA, since JDBC metadata hides invisible columns and the types inside arrays and rows. */
final class H2Catalog extends GenericCatalog {
    private static final String TYPE =
            "DTD_IDENTIFIER, DATA_TYPE, CHARACTER_MAXIMUM_LENGTH, COALESCE(NUMERIC_PRECISION, INTERVAL_PRECISION), NUMERIC_SCALE, DATETIME_PRECISION, INTERVAL_TYPE, MAXIMUM_CARDINALITY, COLLATION_NAME";
    private static final String DEFAULT_SELECTIVITY = "50";

    private final Function<JdbcColumn, ColumnType.Builder> standard;

    H2Catalog(Function<JdbcColumn, ColumnType.Builder> standard) {
        super(standard);
        this.standard = standard;
    }

    @Override
    public Optional<Sequence> sequence(Session session, Table table, Column column) {
        Sql sql = Sql.of(
                "SELECT IDENTITY_BASE",
                from("COLUMNS", "TABLE", table.name()),
                " AND IDENTITY_INCREMENT > 0 AND IDENTITY_BASE IS NOT NULL AND COLUMN_NAME = ",
                Sql.value(column.name()));
        return Optional.of(new IdentityCounter(table, column, sql));
    }

    @Override
    protected String path(Session session) {
        return session.query(Sql.of("SELECT DATABASE_PATH()"), row -> Strings.nullToEmpty(row.getString(1)))
                .getFirst();
    }

    @Override
    protected List<Column> columns(Session session, TableName table) {
        Sql sql = Sql.of(
                "SELECT ",
                TYPE,
                ", COLUMN_NAME, IS_NULLABLE = 'YES', COLUMN_DEFAULT IS NOT NULL, IS_IDENTITY = 'YES', IS_GENERATED = 'ALWAYS',",
                " COLUMN_ON_UPDATE IS NOT NULL OR EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.DOMAINS D WHERE D.DOMAIN_SCHEMA = COLUMNS.DOMAIN_SCHEMA AND D.DOMAIN_NAME = COLUMNS.DOMAIN_NAME AND DOMAIN_ON_UPDATE IS NOT NULL), IDENTITY_GENERATION = 'ALWAYS'",
                from("COLUMNS", "TABLE", table),
                " ORDER BY ORDINAL_POSITION");
        return session.query(sql, row -> {
            Set<Column.Trait> traits = traits(row.getBoolean(12), row.getBoolean(13), row.getBoolean(14));
            if (row.getBoolean(15)) {
                traits.add(Column.Trait.AUTO_UPDATING);
            }
            if (row.getBoolean(16)) {
                traits.add(Column.Trait.INSERT_ONLY);
            }
            String name = row.getString(10);
            return new Column(
                    name, session.dialect().quote(name), type(session, table, row), row.getBoolean(11), traits);
        });
    }

    /** The driver gives the table's row count as each index's cardinality. */
    @Override
    protected List<Index> indexes(Session session, TableName table) {
        long rows = estimatedRows(session, table);
        Map<String, Long> distinct = new HashMap<>();
        session.query(
                        Sql.of(
                                "SELECT COLUMN_NAME, SELECTIVITY",
                                from("COLUMNS", "TABLE", table),
                                " AND SELECTIVITY <> " + DEFAULT_SELECTIVITY),
                        row -> Map.entry(row.getString(1), rows * row.getLong(2) / 100))
                .forEach(column -> distinct.put(column.getKey(), column.getValue()));
        return super.indexes(session, table).stream()
                .map(index -> new Index(
                        index.name(),
                        index.columns(),
                        false,
                        index.unique(),
                        index.plain(),
                        distinct.getOrDefault(index.columns().getFirst(), 0L)))
                .toList();
    }

    @Override
    protected long estimatedRows(Session session, TableName table) {
        return session.queryLong(Sql.of(
                "SELECT MAX(ROW_COUNT_ESTIMATE)", from("TABLES", "TABLE", table), " AND TABLE_TYPE = 'BASE TABLE'"));
    }

    private ColumnType type(Session session, TableName table, ResultSet row) throws SQLException {
        Sql id = Sql.value(row.getString(1));
        String name = Ascii.toUpperCase(row.getString(2));
        return switch (name) {
            case "ARRAY" ->
                H2Containers.array(
                        session.query(
                                        Sql.of(
                                                "SELECT ",
                                                TYPE,
                                                from("ELEMENT_TYPES", "OBJECT", table),
                                                " AND COLLECTION_TYPE_IDENTIFIER = ",
                                                id),
                                        element -> type(session, table, element))
                                .getFirst(),
                        row.getLong(8));
            case "ROW" ->
                H2Containers.row(session.query(
                        Sql.of(
                                "SELECT ",
                                TYPE,
                                ", FIELD_NAME",
                                from("FIELDS", "OBJECT", table),
                                " AND ROW_IDENTIFIER = ",
                                id,
                                " ORDER BY ORDINAL_POSITION"),
                        field -> Map.entry(session.dialect().quote(field.getString(10)), type(session, table, field))));
            case "ENUM" ->
                H2Types.enumeration(
                        session.query(
                                Sql.of(
                                        "SELECT VALUE_NAME",
                                        from("ENUM_VALUES", "OBJECT", table),
                                        " AND ENUM_IDENTIFIER = ",
                                        id,
                                        " ORDER BY CAST(VALUE_ORDINAL AS INT)"),
                                label -> label.getString(1)),
                        session.dialect());
            default ->
                new H2Types(
                                standard,
                                name.equals("INTERVAL") ? name + " " + Ascii.toUpperCase(row.getString(7)) : name,
                                Math.max(row.getLong(3), row.getLong(4)),
                                Math.max(row.getInt(5), row.getInt(6)),
                                Strings.nullToEmpty(row.getString(9)))
                        .map()
                        .build();
        };
    }

    private static Sql from(String view, String prefix, TableName table) {
        return Sql.of(
                " FROM INFORMATION_SCHEMA." + view + " WHERE " + prefix + "_SCHEMA = ",
                Sql.value(table.schema()),
                " AND " + prefix + "_NAME = ",
                Sql.value(table.name()));
    }
}
