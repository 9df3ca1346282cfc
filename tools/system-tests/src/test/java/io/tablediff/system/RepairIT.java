package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.testkit.Engine;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RepairIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void repairsPostgresqlFrom(Engine source) throws IOException {
        repair(source, new Orders(20_000), "Chunk Size=3000");
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void repairsAMillionRowsFrom(Engine source) throws IOException {
        repair(source, new Orders(1_000_000), "Chunk Size=50000");
    }

    private static void repair(Engine source, Orders orders, String chunkSize) throws IOException {
        try (Pair pair = Pair.empty(source, Engine.POSTGRESQL)) {
            orders.fillWithDrift(pair);

            Launch.Outcome withoutDeletes =
                    pair.run("Tables=orders", chunkSize).repairing().finish().expect(1, "different");
            assertThat(Orders.reported(withoutDeletes)).containsExactlyInAnyOrderElementsOf(orders.planted());
            assertThat(withoutDeletes.counts("sourceRows")).containsExactly((long) orders.rows());
            assertThat(Orders.digest(pair.target(), "id > 0")).isEqualTo(Orders.digest(pair.source(), "TRUE"));
            assertThat(Orders.digest(pair.target(), "id < 0")).startsWith(String.valueOf(Orders.EXTRA_ROWS));

            Launch.Outcome withDeletes = pair.run("Tables=orders", chunkSize, "Delete From Target=true")
                    .repairing()
                    .finish()
                    .expect(0, "repaired");
            assertThat(withDeletes.counts("changed", "sourceOnly", "targetOnly"))
                    .containsExactly(0L, 0L, (long) Orders.EXTRA_ROWS);
            assertThat(Orders.digest(pair.target(), "TRUE")).isEqualTo(Orders.digest(pair.source(), "TRUE"));
        }
    }
}
