package io.tablediff.dialect.generic;

import com.google.common.base.Strings;
import io.tablediff.model.TableName;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Database;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.ForeignKey;
import io.tablediff.sql.Index;
import io.tablediff.sql.Session;
import io.tablediff.sql.Table;
import io.tablediff.sql.Triggers;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads JDBC metadata. Each result's columns are read from left to right, as some drivers demand. */
public class GenericCatalog implements Catalog {
    private static final Pattern SYSTEM_SCHEMA =
            Pattern.compile("(?i)information_schema|pg_catalog|sys|syscat|sysibm\\w*|sysstat|systools|system_lobs");
    private static final Pattern BASE_TABLE = Pattern.compile("(?i)(BASE )?TABLE");
    private static final Pattern READABLE = Pattern.compile("(?i)(?!SYSTEM).*(TABLE|VIEW|TEMPORARY)");

    private final Function<JdbcColumn, ColumnType.Builder> types;

    public GenericCatalog(Function<JdbcColumn, ColumnType.Builder> types) {
        this.types = types;
    }

    @Override
    public Database identify(Session session) {
        String path = path(session);
        return session.metadata(metadata -> Locations.identify(
                Strings.nullToEmpty(metadata.getURL()),
                path,
                Strings.nullToEmpty(catalog(metadata)),
                Strings.nullToEmpty(metadata.getConnection().getSchema())));
    }

    @Override
    public List<Listed> tables(Session session) {
        return read(session, metadata -> metadata.getTables(catalog(metadata), null, "%", null), row -> {
            TableName name = name(row, "TABLE");
            String type = row.getString("TABLE_TYPE");
            return READABLE.matcher(type).matches()
                            && !SYSTEM_SCHEMA.matcher(name.schema()).matches()
                    ? Optional.of(new Listed(name, BASE_TABLE.matcher(type).matches()))
                    : Optional.empty();
        });
    }

    @Override
    public Table describe(Session session, TableName table) {
        List<Column> columns = columns(session, table);
        return columns.isEmpty()
                ? new Table(table, session.dialect(), columns, List.of(), 0, true)
                : new Table(
                        table,
                        session.dialect(),
                        columns,
                        withPrimaryKey(session, table),
                        estimatedRows(session, table),
                        session.metadata(DatabaseMetaData::supportsTransactions));
    }

    @Override
    public List<ForeignKey> foreignKeys(Session session, TableName table) {
        return Stream.concat(
                        references(
                                session,
                                metadata -> metadata.getImportedKeys(catalog(metadata), schema(table), table.name())),
                        references(
                                session,
                                metadata -> metadata.getExportedKeys(catalog(metadata), schema(table), table.name())))
                .distinct()
                .toList();
    }

    @Override
    public Triggers triggers(Session session, TableName table, boolean ownRows) {
        return GenericTriggers.of(session, table);
    }

    /** The database's file, on engines that can name it. */
    protected String path(Session session) {
        return "";
    }

    protected List<Column> columns(Session session, TableName table) {
        return read(
                session,
                // The names are patterns here, in which an underscore also matches other tables.
                metadata -> metadata.getColumns(catalog(metadata), pattern(schema(table)), pattern(table.name()), "%"),
                row -> name(row, "TABLE").equals(table)
                        ? Optional.of(column(session.dialect(), row))
                        : Optional.empty());
    }

    protected List<String> primaryKey(Session session, TableName table) {
        return read(
                        session,
                        metadata -> metadata.getPrimaryKeys(catalog(metadata), schema(table), table.name()),
                        row -> Optional.of(Map.entry(row.getString("COLUMN_NAME"), row.getInt("KEY_SEQ"))))
                .stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** None needs to be marked as primary. */
    protected List<Index> indexes(Session session, TableName table) {
        return joined(read(session, metadata -> indexInfo(metadata, table), row -> {
            boolean unique = !row.getBoolean("NON_UNIQUE");
            String name = row.getString("INDEX_NAME");
            int type = row.getInt("TYPE");
            String column = Strings.nullToEmpty(row.getString("COLUMN_NAME"));
            long distinct = row.getLong("CARDINALITY");
            boolean plain = !column.isEmpty()
                    && type != DatabaseMetaData.tableIndexHashed
                    && row.getString("FILTER_CONDITION") == null;
            return name == null
                    ? Optional.empty()
                    : Optional.of(new Index(name, List.of(column), false, unique, plain, Math.max(0, distinct)));
        }));
    }

    protected long estimatedRows(Session session, TableName table) {
        return read(session, metadata -> indexInfo(metadata, table), row -> Optional.of(row.getLong("CARDINALITY")))
                .stream()
                .reduce(0L, Math::max);
    }

    /** Joins the parts of indexes that are listed one column at a time. */
    protected static List<Index> joined(List<Index> parts) {
        Map<String, Index> indexes = new LinkedHashMap<>();
        parts.forEach(part -> indexes.merge(part.name(), part, Index::followedBy));
        return List.copyOf(indexes.values());
    }

    /** The primary key comes first, in place of the index that holds it. */
    private List<Index> withPrimaryKey(Session session, TableName table) {
        List<String> key = primaryKey(session, table);
        List<Index> indexes = new ArrayList<>(indexes(session, table));
        if (!key.isEmpty()) {
            Optional<Index> holder = indexes.stream()
                    .filter(index -> index.unique() && index.columns().equals(key))
                    .findFirst();
            holder.ifPresent(indexes::remove);
            indexes.addFirst(new Index(holder.map(Index::name).orElse("PRIMARY"), key, true, true, true, 0));
        }
        return List.copyOf(indexes);
    }

    private Column column(Dialect dialect, ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        int jdbcType = row.getInt("DATA_TYPE");
        String typeName = row.getString("TYPE_NAME");
        long size = row.getLong("COLUMN_SIZE");
        int digits = row.getInt("DECIMAL_DIGITS");
        ColumnType type = types.apply(new JdbcColumn(jdbcType, typeName, size, row.wasNull() ? null : digits))
                .build();
        boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
        boolean defaulted = row.getString("COLUMN_DEF") != null;
        boolean identity = "YES".equals(row.getString("IS_AUTOINCREMENT"));
        boolean generated = !identity && "YES".equals(row.getString("IS_GENERATEDCOLUMN"));
        return new Column(name, dialect.quote(name), type, nullable, traits(defaulted, identity, generated));
    }

    protected static Set<Column.Trait> traits(boolean defaulted, boolean identity, boolean generated) {
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        if (defaulted) {
            traits.add(Column.Trait.HAS_DEFAULT);
        }
        if (identity) {
            traits.add(Column.Trait.IDENTITY);
        }
        if (generated) {
            traits.add(Column.Trait.GENERATED);
        }
        return traits;
    }

    /** Keys between the same tables are listed in turns, and may have no name. So a part joins the first key that lacks it. */
    private static Stream<ForeignKey> references(Session session, Session.Call<DatabaseMetaData, ResultSet> query) {
        record Part(
                TableName parent,
                String parentColumn,
                TableName child,
                String childColumn,
                int position,
                boolean updates,
                boolean deletes,
                String name) {
            boolean follows(Part other) {
                return position == other.position + 1
                        && name.equals(other.name)
                        && parent.equals(other.parent)
                        && child.equals(other.child);
            }
        }
        List<List<Part>> keys = new ArrayList<>();
        for (Part part : read(
                session,
                query,
                row -> Optional.of(new Part(
                        name(row, "PKTABLE"),
                        Strings.nullToEmpty(row.getString("PKCOLUMN_NAME")),
                        name(row, "FKTABLE"),
                        row.getString("FKCOLUMN_NAME"),
                        row.getInt("KEY_SEQ"),
                        cascades(row, "UPDATE_RULE"),
                        cascades(row, "DELETE_RULE"),
                        Strings.nullToEmpty(row.getString("FK_NAME")))))) {
            keys.stream()
                    .filter(key -> part.follows(key.getLast()))
                    .findFirst()
                    .ifPresentOrElse(key -> key.add(part), () -> keys.add(new ArrayList<>(List.of(part))));
        }
        return keys.stream()
                .map(key -> new ForeignKey(
                        key.getFirst().child(),
                                key.stream().map(Part::childColumn).toList(),
                        key.getFirst().parent(),
                                key.stream().map(Part::parentColumn).toList(),
                        key.getFirst().deletes(), key.getFirst().updates()));
    }

    private static boolean cascades(ResultSet row, String column) throws SQLException {
        int rule = row.getInt(column);
        return !row.wasNull()
                && rule != DatabaseMetaData.importedKeyNoAction
                && rule != DatabaseMetaData.importedKeyRestrict;
    }

    private static ResultSet indexInfo(DatabaseMetaData metadata, TableName table) throws SQLException {
        return metadata.getIndexInfo(catalog(metadata), schema(table), table.name(), false, true);
    }

    private static @Nullable String catalog(DatabaseMetaData metadata) throws SQLException {
        return metadata.getConnection().getCatalog();
    }

    private static @Nullable String schema(TableName table) {
        return Strings.emptyToNull(table.schema());
    }

    /** A backslash escapes on some engines and not on others. */
    private static @Nullable String pattern(@Nullable String name) {
        return name == null ? null : name.replace('\\', '_');
    }

    private static TableName name(ResultSet row, String prefix) throws SQLException {
        return new TableName(Strings.nullToEmpty(row.getString(prefix + "_SCHEM")), row.getString(prefix + "_NAME"));
    }

    private static <R> List<R> read(
            Session session,
            Session.Call<DatabaseMetaData, ResultSet> query,
            Session.Call<ResultSet, Optional<R>> mapper) {
        return session.metadata(metadata -> {
            List<R> results = new ArrayList<>();
            try (ResultSet rows = query.apply(metadata)) {
                while (rows.next()) {
                    mapper.apply(rows).ifPresent(results::add);
                }
            }
            return results;
        });
    }
}
