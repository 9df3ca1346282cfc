package io.tablediff.checkpoint;

import com.google.common.base.Strings;
import io.tablediff.io.Json;
import io.tablediff.run.TableResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The results of some tables of one run.
 *
 * @param number its place among the run's pages
 * @param packed the results as JSON, in gzip and Base64: about 30 bytes for a table that is equal
 */
public record ResultPage(String run, int number, int size, String packed) {
    private static final int MOST_RESULTS = 64;
    private static final int MOST_CHARACTERS = 30_000;

    static ResultPage of(String run, int number, List<TableResult> results) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            Json.MAPPER.writeValue(out, results);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ResultPage(run, number, results.size(), Base64.getEncoder().encodeToString(packed.toByteArray()));
    }

    static <T> T unpack(String packed, Class<T> type) {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            return Json.MAPPER.readValue(in, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sorts by run, and so by time, and then by number. */
    String name() {
        return run + "." + Strings.padStart(Integer.toString(number), 5, '0');
    }

    List<TableResult> results() {
        return List.of(unpack(packed, TableResult[].class));
    }

    boolean hasRoom() {
        return size < MOST_RESULTS && packed.length() < MOST_CHARACTERS;
    }

    ResultPage plus(TableResult result) {
        return of(
                run,
                number,
                Stream.concat(results().stream(), Stream.of(result)).toList());
    }

    ResultPage abridged() {
        return of(
                run,
                number,
                results().stream()
                        .map(result -> new TableResult(
                                result.number(),
                                result.identity(),
                                result.summary().abridged()))
                        .toList());
    }
}
