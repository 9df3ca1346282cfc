package io.tablediff.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.testkit.tables.Pairing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BenchIT {
    @Test
    void everyPairingGivesExactAnswers() throws IOException, SQLException {
        Bench bench = new Bench();
        bench.pairs = List.of(Pairing.values());
        bench.rows = List.of("1k");
        bench.work = List.of(Work.SCATTERED);
        bench.peers = List.of(Peer.BISECTION);
        bench.repeats = 1;
        bench.bufferMegabytes = Fixtures.BUFFER_MEGABYTES;

        assertThat(bench.call()).isZero();
    }
}
