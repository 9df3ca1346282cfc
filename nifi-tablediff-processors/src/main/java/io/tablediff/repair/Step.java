package io.tablediff.repair;

import io.tablediff.model.Row;
import io.tablediff.sql.Column;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One write. An edit takes two or more when it has to step out of another's way. */
record Step(Edit edit, @Nullable Row from, @Nullable Row to) {
    /** The positions that an update assigns. */
    List<Integer> assigned() {
        return IntStream.range(0, edit.columns().size())
                .filter(i -> from != null
                        && to != null
                        && !Objects.equals(from.get(i), to.get(i))
                        && !edit.columns().get(i).is(Column.Trait.GENERATED))
                .boxed()
                .toList();
    }
}
