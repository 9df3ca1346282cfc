package io.tablediff.incremental;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Change;
import io.tablediff.model.Mark;
import io.tablediff.model.Row;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One way of finding the keys of a table that may have changed. */
interface ChangedKeys {
    /** Of entries with one key, the newest comes last. */
    void read(Sessions sessions, Mark since, Consumer<ChangedKey> keys);

    /** A key, with who changed its row and when. The change is null if neither is known. */
    record ChangedKey(Row key, @Nullable Change change) {
        static ChangedKey of(Row key, @Nullable String author, @Nullable String time) {
            return new ChangedKey(key, author == null && time == null ? null : new Change(author, time));
        }

        /** As it is kept on disk: the key's values, then the author and the time. */
        Row packed() {
            @Nullable String[] values = Arrays.<@Nullable String>copyOf(key.toArray(), key.size() + 2);
            if (change != null) {
                values[key.size()] = change.author();
                values[key.size() + 1] = change.time();
            }
            return new Row(values);
        }

        static ChangedKey unpack(Row packed) {
            int size = packed.size() - 2;
            return of(packed.first(size), packed.get(size), packed.get(size + 1));
        }
    }
}
