package io.tablediff.checksum;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.ColumnPair;
import io.tablediff.plan.TableMatch;
import io.tablediff.rows.Checksum;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Projection;
import io.tablediff.sql.RowStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows and sums a seeded 64-bit hash of each. Works for any pair of engines and types. */
record JvmChecksummer(TableMatch match, long salt) implements Checksummer {
    @Override
    public List<Checksum> of(Sessions sessions, Side side, RowSource source, List<KeyRange> ranges) {
        List<ColumnPair> pairs = match.pairs();
        List<Checksum> checksums = new ArrayList<>();
        for (KeyRange range : ranges) {
            long rows = 0;
            long sum = 0;
            try (RowStream<Row> stream = source.scan(sessions, Projection.of(match.columns(side)), List.of(range))) {
                for (Row row = stream.next(); row != null; row = stream.next()) {
                    @Nullable String[] values = new String[pairs.size()];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = pairs.get(i).comparable(side, row.get(i));
                    }
                    rows++;
                    sum += new Row(values).hash(salt);
                }
            }
            checksums.add(new Checksum(rows, Long.toString(sum)));
        }
        return checksums;
    }
}
