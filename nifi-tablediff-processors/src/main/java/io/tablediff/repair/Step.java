package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import io.tablediff.model.Row;
import io.tablediff.sql.WriteKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One write. An edit takes two or more when it has to step out of another's way. */
record Step(Edit edit, @Nullable Row from, @Nullable Row to) {
    static Step whole(Edit edit) {
        return new Step(edit, edit.before(), edit.after());
    }

    WriteKind kind() {
        return from == null ? WriteKind.INSERT : to == null ? WriteKind.DELETE : WriteKind.UPDATE;
    }

    /** Whether the row comes, goes, or changes in one of these columns. */
    boolean touches(List<String> columnNames) {
        return kind() != WriteKind.UPDATE
                || edit.table().match().allPositions().stream()
                        .anyMatch(
                                i -> columnNames.contains(edit.columns().get(i).name())
                                        && !Objects.equals(
                                                requireNonNull(from).get(i),
                                                requireNonNull(to).get(i)));
    }

    /** The positions that an update assigns. */
    List<Integer> assigned() {
        List<Integer> assigned = new ArrayList<>();
        for (int i = 0; from != null && to != null && i < edit.columns().size(); i++) {
            if (!Objects.equals(from.get(i), to.get(i))
                    && FixSql.isWritable(edit.columns().get(i))) {
                assigned.add(i);
            }
        }
        return assigned;
    }
}
