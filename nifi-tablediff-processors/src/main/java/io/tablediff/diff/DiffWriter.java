package io.tablediff.diff;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import io.tablediff.plan.TableMatch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the diff records of one table, a line each. */
public final class DiffWriter {
    private final TableMatch match;
    private final String table;
    private final SerializedString origin;
    private final List<SerializedString> names;

    public DiffWriter(String table, TableMatch match, Origin origin) {
        this.match = match;
        this.table = table;
        this.origin = new SerializedString(Json.write(origin));
        this.names = match.pairs().stream()
                .map(pair -> new SerializedString(pair.name()))
                .toList();
    }

    /** Closing the generator flushes it and leaves the stream open. */
    public static JsonGenerator open(OutputStream out) {
        try {
            return Json.MAPPER.createGenerator(out).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes one record, with any further fields. */
    public void write(JsonGenerator out, Difference row, Map<String, ?> more) {
        try {
            DiffKind kind = row.kind();
            out.writeStartObject();
            out.writeNumberField("version", DiffRecord.VERSION);
            out.writeStringField("table", table);
            out.writeStringField("kind", kind.label());
            out.writeObjectFieldStart("key");
            for (int position : match.keyPositions()) {
                writeValue(out, row.leadingRow(), position);
            }
            out.writeEndObject();
            writeRow(out, "source", kind == DiffKind.TARGET_ONLY ? null : row.source());
            writeRow(out, "target", kind == DiffKind.SOURCE_ONLY ? null : row.target());
            out.writeArrayFieldStart("changedColumns");
            if (kind == DiffKind.CHANGED) {
                for (int position : match.changed(requireNonNull(row.source()), requireNonNull(row.target()))) {
                    out.writeString(names.get(position));
                }
            }
            out.writeEndArray();
            if (!match.keyed()) {
                out.writeObjectField("copies", Both.of(row::copies));
            }
            for (Map.Entry<String, ?> field : more.entrySet()) {
                out.writeObjectField(field.getKey(), field.getValue());
            }
            out.writeFieldName("origin");
            out.writeRawValue(origin);
            out.writeEndObject();
            out.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeRow(JsonGenerator out, String field, @Nullable Row row) throws IOException {
        out.writeFieldName(field);
        if (row == null) {
            out.writeNull();
            return;
        }
        out.writeStartObject();
        for (int position = 0; position < names.size(); position++) {
            writeValue(out, row, position);
        }
        out.writeEndObject();
    }

    private void writeValue(JsonGenerator out, Row row, int position) throws IOException {
        out.writeFieldName(names.get(position));
        out.writeString(row.get(position));
    }
}
