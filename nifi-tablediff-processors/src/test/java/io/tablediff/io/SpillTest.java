package io.tablediff.io;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Row;
import java.io.DataInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SpillTest {
    @Test
    void everyValueComesBackAsItWas() throws IOException {
        Row row = Row.of(null, "", "?", "\ud83d", "\ude00 x", "😀", "é".repeat(10_000), "😀".repeat(10_000));
        try (Spill spill = new Spill()) {
            spill.write(row);
            spill.write(null);
            spill.write(Row.of());

            DataInputStream in = spill.in();
            assertThat(Spill.readRow(in)).isEqualTo(row);
            assertThat(Spill.readRow(in)).isNull();
            assertThat(Spill.readRow(in)).isEqualTo(Row.of());
        }
    }
}
