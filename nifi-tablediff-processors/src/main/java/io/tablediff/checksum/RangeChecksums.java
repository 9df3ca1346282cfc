package io.tablediff.checksum;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.TablePlan;
import io.tablediff.rows.Checksum;
import io.tablediff.sql.Computed;
import io.tablediff.sql.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hashes ranges of one table on both sides: inside the databases if they can print every column alike, else in the JVM. */
public final class RangeChecksums {
    private final TablePlan plan;
    private final @Nullable DatabaseChecksummer database;
    private final Checksummer checksummer;

    /** A range, with the rows that each side has in it, and whether those are proven equal. */
    public record Part(KeyRange range, Both<Long> counts, boolean equal) {
        /** Those of the larger side. */
        public long rows() {
            return Math.max(counts.source(), counts.target());
        }
    }

    public RangeChecksums(TablePlan plan, long salt) {
        this.plan = plan;
        this.database = DatabaseChecksummer.of(plan, salt).orElse(null);
        this.checksummer = database != null ? database : new JvmChecksummer(plan.match(), salt);
    }

    public boolean inDatabase() {
        return database != null;
    }

    /** Whether a checksum neither sends the rows nor needs them sorted. */
    public boolean needsNoIndex() {
        return database != null && !database.needsOrder();
    }

    /** For each side, a value that stands for the whole row. Empty where reading the row itself is as quick. */
    public Optional<Both<Computed>> fingerprints() {
        return database == null ? Optional.empty() : database.fingerprints();
    }

    public List<Part> compare(Sessions sessions, Chunk chunk, List<KeyRange> ranges) {
        Both<List<Checksum>> checksums = sessions.onBoth(session -> {
            Side side = session.side();
            return checksummer.of(sessions, side, plan.rows(side, chunk.partition()), plan.spell(side, ranges));
        });
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < ranges.size(); i++) {
            Both<Checksum> part =
                    new Both<>(checksums.source().get(i), checksums.target().get(i));
            parts.add(new Part(
                    ranges.get(i), part.map(Checksum::rows), part.source().digest() != null && part.same()));
        }
        sessions.throttle(parts.stream().mapToLong(Part::rows).sum());
        return parts;
    }
}
