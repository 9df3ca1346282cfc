package io.tablediff.run;

import io.tablediff.sql.KeyRange;
import java.util.BitSet;

/** The checkpoint's entry for those chunks of a table whose fixes wait for the end of the comparison. */
@Stored
final class ParkedChunks {
    /** A bit for each chunk number. */
    byte[] bits = new byte[0];

    /** Covers them all, for reading them again if the fixes are lost. */
    KeyRange hull = KeyRange.ALL;

    BitSet chunks() {
        return BitSet.valueOf(bits);
    }

    /** Chunk numbers rise with the keys, except for a sweep's, which covers whatever is left. */
    void add(OpenChunk chunk) {
        BitSet chunks = chunks();
        boolean lowest = chunks.isEmpty() || chunk.chunk < chunks.nextSetBit(0);
        boolean highest = chunk.chunk >= chunks.length();
        hull = new KeyRange((lowest ? chunk.range : hull).after(), (highest ? chunk.range : hull).upTo());
        chunks.set(chunk.chunk);
        bits = chunks.toByteArray();
    }
}
