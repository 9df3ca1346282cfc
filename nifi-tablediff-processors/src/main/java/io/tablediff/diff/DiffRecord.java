package io.tablediff.diff;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.tablediff.model.Both;
import io.tablediff.model.Change;
import io.tablediff.model.DiffException;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of a diff file, as read. Other fields are ignored, so reviewers and other programs may add their own.
 *
 * @param copies only for rows without a key
 * @param restore in an undo record, the deleted or inserted row's columns that were not compared
 * @param reason why the row was not applied, in records that a repair wrote
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record DiffRecord(
        int version,
        String table,
        DiffKind kind,
        Map<String, @Nullable String> key,
        @Nullable Map<String, @Nullable String> source,
        @Nullable Map<String, @Nullable String> target,
        List<String> changedColumns,
        @Nullable Both<Long> copies,
        @Nullable Map<String, @Nullable String> restore,
        @Nullable String reason,
        @Nullable Change change,
        Origin origin) {
    public static final int VERSION = 1;

    public @Nullable Map<String, @Nullable String> values(Side side) {
        return side == Side.SOURCE ? source : target;
    }

    /** Refuses what no comparison would have written. An origin that has passed before is not searched for gaps again. */
    void check(@Nullable Origin checked) {
        if (version != VERSION) {
            throw new DiffException("its format version is " + version + ", and this release reads version " + VERSION);
        }
        if (Arrays.asList(table, kind, key, origin).contains(null)
                || !(origin.equals(checked) || origin.isComplete())
                || (copies != null && copies.any(Objects::isNull))) {
            throw new DiffException("it lacks table, kind, key, or a part of origin or copies");
        }
        if ((source == null) != (kind == DiffKind.TARGET_ONLY) || (target == null) != (kind == DiffKind.SOURCE_ONLY)) {
            throw new DiffException("its source and target do not fit the kind " + kind.label());
        }
        Map<String, @Nullable String> row = requireNonNull(source != null ? source : target);
        if (key.isEmpty() || !row.entrySet().containsAll(key.entrySet())) {
            throw new DiffException("its key is not that of its row");
        }
    }
}
