package io.tablediff.repair;

import io.tablediff.model.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One write. An edit takes two or more when it has to step out of another's way. */
record Step(Edit edit, @Nullable Row from, @Nullable Row to) {
    static Step whole(Edit edit) {
        return new Step(edit, edit.before(), edit.after());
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
