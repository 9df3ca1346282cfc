package io.tablediff.dialect.h2;

import com.google.common.base.Strings;
import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.dialect.generic.GenericWrites;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.ScriptCounters;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** H2 2.x. */
public final class H2Dialect extends GenericDialect {
    private final Connection connection;

    public H2Dialect(DatabaseMetaData metadata) throws SQLException {
        super(metadata, new H2Writes(metadata));
        connection = metadata.getConnection();
    }

    @Override
    public Catalog catalog() {
        return new H2Catalog(this::type);
    }

    @Override
    public Optional<String> random() {
        return Optional.of("RAND()");
    }

    @Override
    public Optional<String> limit(int rows) {
        // Several compatibility modes have no LIMIT.
        try {
            connection.prepareStatement("SELECT 1 LIMIT 1").close();
            return Optional.of(" LIMIT " + rows);
        } catch (SQLException noLimit) {
            return Optional.empty();
        }
    }

    @Override
    public String exactly(Column column) {
        return column.type().kind() == ValueKind.TEXT && column.type().exactMatch() != null
                ? "STRINGTOUTF8(" + column.quoted() + ")"
                : column.quoted();
    }

    @Override
    public String literal(Sql.Value value) {
        return switch (value.object()) {
            case String text
            when !text.chars().allMatch(H2Dialect::isPlain) ->
                text.chars()
                        .mapToObj(unit -> isPlain(unit) && unit != '\\' && unit != '\''
                                ? Character.toString(unit)
                                : "\\%04x".formatted(unit))
                        .collect(Collectors.joining("", "U&'", "'"));
            // H2 compares a REAL with a literal by their decimal digits.
            case Float number -> "CAST('" + number + "' AS REAL)";
            case Double number -> "CAST('" + number + "' AS DOUBLE PRECISION)";
            case OffsetTime time -> super.literal(value).replace("TIME", "TIME WITH TIME ZONE");
            case OffsetDateTime instant -> super.literal(value).replace("TIMESTAMP", "TIMESTAMP WITH TIME ZONE");
            case null, default -> super.literal(value);
        };
    }

    @Override
    public DatabaseException.Cause classify(SQLException error) {
        return switch (Strings.nullToEmpty(error.getSQLState())) {
            case "HYT00", "90131" -> DatabaseException.Cause.CONTENTION;
            case "90020", "90067", "90098", "90121", "90135" -> DatabaseException.Cause.OUTAGE;
            case "57014", "90040", "90079", "90096", "90097" -> DatabaseException.Cause.REFUSED;
            default -> DatabaseException.Cause.of(error);
        };
    }

    /** RunScript reads a file in the platform's encoding, so all else is escaped. */
    private static boolean isPlain(int unit) {
        return unit >= ' ' && unit <= '~';
    }

    private static final class H2Writes extends GenericWrites implements ScriptCounters {
        H2Writes(DatabaseMetaData metadata) throws SQLException {
            super(metadata);
        }

        @Override
        public int writeIsolation() {
            return Connection.TRANSACTION_NONE;
        }

        @Override
        public boolean insertsManyRows() {
            return true;
        }

        @Override
        public Optional<Sql> deleteSome(Table table, Sql condition, long rows) {
            return Optional.of(Sql.of(
                    "DELETE FROM ", table.quoted(), " WHERE ", condition, " FETCH FIRST " + rows + " ROWS ONLY"));
        }

        @Override
        public List<String> scriptOpening() {
            return List.of("BEGIN");
        }

        @Override
        public Optional<ScriptCounters> counters() {
            return Optional.of(this);
        }

        @Override
        public Sql set(String counter, Sql value) {
            return Sql.of("SET " + get(counter) + " = ", value);
        }

        @Override
        public String get(String counter) {
            return "@tablediff_" + counter;
        }

        @Override
        public String failIf(String condition, String message) {
            return "CALL CASE WHEN " + condition + " THEN SIGNAL('45000', " + message + ") END";
        }
    }
}
