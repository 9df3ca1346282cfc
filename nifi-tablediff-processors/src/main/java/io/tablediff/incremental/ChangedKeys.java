package io.tablediff.incremental;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Mark;
import io.tablediff.model.Row;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One way of finding the keys of a table that may have changed. */
interface ChangedKeys {
    /** Gives the key's values, followed by the change's author and time. Of rows with one key, the newest comes last. */
    void read(Sessions sessions, Mark since, Consumer<Row> keys);

    static Row entry(List<@Nullable String> key, @Nullable String author, @Nullable String time) {
        return new Row(key.toArray(new String[key.size() + 2]))
                .with(key.size(), author)
                .with(key.size() + 1, time);
    }
}
