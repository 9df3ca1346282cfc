package io.tablediff.testkit.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;

/** A fingerprint of the keys that differ on each side, which stays small for millions. A changed row is on both. */
public final class Findings {
    /** The verdict on a tool that found just what was planted. */
    public static final String EXACT = "exact";

    private final Keys source = new Keys();
    private final Keys target = new Keys();

    private static final class Keys {
        private final LongAdder count = new LongAdder();
        private final LongAdder sum = new LongAdder();

        void add(List<String> key) {
            count.increment();
            sum.add(UUID.nameUUIDFromBytes(String.join("|", key).getBytes(UTF_8))
                    .getLeastSignificantBits());
        }

        boolean matches(Keys other) {
            return count.sum() == other.count.sum() && sum.sum() == other.sum.sum();
        }
    }

    public void inSource(List<String> key) {
        source.add(key);
    }

    public void inTarget(List<String> key) {
        target.add(key);
    }

    /** The kind is that of a diff record. */
    public void add(String kind, List<String> key) {
        if (!kind.equals("targetOnly")) {
            inSource(key);
        }
        if (!kind.equals("sourceOnly")) {
            inTarget(key);
        }
    }

    public String verdict(Findings planted) {
        return source.matches(planted.source) && target.matches(planted.target)
                ? EXACT
                : "WRONG: %d of %d source rows, %d of %d target rows"
                        .formatted(
                                source.count.sum(),
                                planted.source.count.sum(),
                                target.count.sum(),
                                planted.target.count.sum());
    }
}
