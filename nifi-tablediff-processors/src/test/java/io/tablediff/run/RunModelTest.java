package io.tablediff.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * Drives a run through random histories, against a model of the two databases and of NiFi's queues. The default is a
 * quick share that starts at another seed each time; {@code -Dtablediff.histories=1000000} runs them all from seed 0.
 */
class RunModelTest {
    private static final int QUICK_HISTORIES = 20_000;

    @Test
    void everyRunEndsWithExactTotalsAndNoFalseVerdict() {
        Integer asked = Integer.getInteger("tablediff.histories");
        long first = Long.getLong("tablediff.seed", asked == null ? System.currentTimeMillis() : 0);
        int histories = asked == null ? QUICK_HISTORIES : asked;
        Multiset<String> seen = HashMultiset.create();

        for (long seed = first; seed < first + histories; seed++) {
            try {
                new History(seed, seen).run();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Repeat it with -Dtablediff.histories=1 -Dtablediff.seed=" + seed, e);
            }
        }

        System.out.println(
                new TreeSet<>(seen.entrySet().stream().map(Object::toString).toList()));
        if (histories >= QUICK_HISTORIES) {
            assertThat(seen.elementSet())
                    .as("what the histories went through")
                    .contains(
                            "equal",
                            "repaired",
                            "different",
                            "incomplete",
                            "failed",
                            "exact",
                            "stored",
                            "sweep",
                            "reissue",
                            "held",
                            "WAITS",
                            "IS_DROPPED",
                            "FAILS");
        }
    }
}
