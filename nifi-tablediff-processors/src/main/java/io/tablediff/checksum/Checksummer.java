package io.tablediff.checksum;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Side;
import io.tablediff.rows.Checksum;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.KeyRange;
import java.util.List;

/** Hashes ranges of one side. The digests of the two sides are equal only if their rows are. */
interface Checksummer {
    List<Checksum> of(Sessions sessions, Side side, RowSource rows, List<KeyRange> ranges);
}
