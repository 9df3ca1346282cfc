package io.tablediff.diff;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.google.common.collect.AbstractIterator;
import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import io.tablediff.model.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads a diff file, with any line ends, blank lines or byte-order mark. An error names the line. */
public final class DiffReader extends AbstractIterator<DiffRecord> {
    private static final ObjectReader RECORDS =
            Json.MAPPER.readerFor(DiffRecord.class).without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final JsonParser parser;
    private long recordBytes;
    private int line;
    private @Nullable Origin checked;

    /** Reads from the stream, which stays open. The action runs before a large record takes much memory. */
    public DiffReader(InputStream in, Runnable beforeLargeRecord) {
        try {
            parser = RECORDS.createParser(new FilterInputStream(in) {
                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    int count = in.read(buffer, offset, length);
                    recordBytes += count;
                    if (recordBytes > Limits.RECORD_BYTES) {
                        throw new DiffException(
                                "it is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB");
                    }
                    if (recordBytes > Limits.LARGE_ROW_BYTES) {
                        beforeLargeRecord.run();
                    }
                    return count;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The error for the record that was read last. */
    public DiffException refuse(String cause) {
        return new DiffException("Line " + line + " is not a usable diff record: " + cause);
    }

    @Override
    protected @Nullable DiffRecord computeNext() {
        recordBytes = 0;
        try {
            JsonToken token = nextToken();
            if (token == null) {
                return endOfData();
            }
            if (token != JsonToken.START_OBJECT) {
                throw new DiffException("it is not a JSON object");
            }
            DiffRecord read = RECORDS.readValue(parser);
            read.check(checked);
            checked = read.origin();
            return read;
        } catch (JsonProcessingException e) {
            throw refuse(e.getOriginalMessage());
        } catch (DiffException e) {
            throw refuse(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private @Nullable JsonToken nextToken() throws IOException {
        try {
            return parser.nextToken();
        } finally {
            line = parser.currentLocation().getLineNr();
        }
    }
}
