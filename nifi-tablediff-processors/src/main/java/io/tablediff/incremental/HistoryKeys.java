package io.tablediff.incremental;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import io.tablediff.connection.Sessions;
import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import io.tablediff.model.Mark;
import io.tablediff.model.Numbers;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Session;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys that the history table names. An entry holds one value as text, or several as a JSON array. */
record HistoryKeys(TablePlan plan, TableName history) implements ChangedKeys {
    /** The kinds whose text means the same in every session. */
    private static final Set<ValueKind> READABLE = Set.of(
            ValueKind.NUMBER, ValueKind.TEXT, ValueKind.UUID, ValueKind.BINARY, ValueKind.DATE, ValueKind.TIMESTAMP);

    private static final Pattern PADDED = Pattern.compile("(?i)(n?char|character|bpchar)(\\(\\d+\\))?");

    @Override
    public void read(Sessions sessions, Mark since, Consumer<ChangedKey> keys) {
        Session session = sessions.on(Side.SOURCE);
        HistoryLog log =
                new HistoryLog(session, history, plan.settings().comparison().changes());
        List<Column> columns = plan.match().keyColumns(Side.SOURCE);
        log.read(
                session,
                plan.match().table(Side.SOURCE).name(),
                since.entry(),
                entry -> keys.accept(ChangedKey.of(
                        new Row(parse(entry.key(), columns).toArray(new String[0])), entry.author(), entry.time())));
        if (log.extent(session).hasGapAfter(since)) {
            throw new DiffException(
                    "History table " + history + " was purged during the run; the next run compares in full");
        }
    }

    static boolean canName(TableMatch match) {
        return match.keyColumns(Side.SOURCE).stream()
                .allMatch(column -> READABLE.contains(column.type().kind()));
    }

    private List<@Nullable String> parse(String text, List<Column> columns) {
        List<@Nullable String> key = new ArrayList<>();
        try {
            JsonNode values =
                    columns.size() == 1 ? Json.MAPPER.createArrayNode().add(text) : Json.read(text, JsonNode.class);
            if (!values.isArray() || values.size() != columns.size()) {
                throw new IllegalArgumentException();
            }
            for (int i = 0; i < columns.size(); i++) {
                JsonNode value = values.get(i);
                key.add(
                        value.isNull()
                                ? null
                                : respell(
                                        columns.get(i).type(),
                                        value.isNumber() ? value.decimalValue().toPlainString() : value.asText()));
            }
            return key;
        } catch (DiffException | IllegalArgumentException | DateTimeException e) {
            // Without the value, since the message reaches the checkpoint.
            throw new DiffException("An entry of history table " + history + " does not hold a key for "
                    + plan.match().keyNames(Side.SOURCE)
                    + ". Log one value as text, or several as a JSON array in this order");
        }
    }

    private static String respell(ColumnType type, String text) {
        return switch (type.kind()) {
            case NUMBER -> Numbers.isSpecial(text) ? text : new BigDecimal(text.strip()).toPlainString();
            case UUID -> UUID.fromString(text).toString();
            case BINARY -> HexFormat.of().formatHex(HexFormat.of().parseHex(text.replaceFirst("^\\\\x", "")));
            case DATE -> LocalDate.parse(text).toString();
            case TIMESTAMP -> Times.of(LocalDateTime.parse(text.replace(' ', 'T')));
            default ->
                PADDED.matcher(type.declared()).matches() ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
        };
    }
}
