package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.nifi.NiFiHome;
import io.tablediff.launcher.nifi.NiFiServer;
import io.tablediff.launcher.run.ResultFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DemoIT {
    @Test
    void findsAndRepairsTheDriftAndLeavesNoProcess() throws IOException {
        Launch.Outcome demo = new Launch("demo").finish();

        assertThat(demo.exitCode()).as(demo.printed()).isZero();
        Path home = SharedSandbox.FOLDER.resolve("demo");
        ResultFolder before = new ResultFolder(home.resolve("reports/different"));
        assertThat(before.summary().path("tables"))
                .extracting(table ->
                        table.path("changed") + " " + table.path("sourceOnly") + " " + table.path("targetOnly"))
                .containsExactlyInAnyOrder("11 0 0", "3 0 0", "16 24 4");
        assertThat(demo.out())
                .contains(before.readableSummary().strip(), before.report().toString());
        assertThat(new ResultFolder(home.resolve("reports/equal")).status()).isEqualTo("equal");
        assertThat(NiFiServer.find(new NiFiHome(SharedSandbox.CHECKOUT, home))).isEmpty();
    }
}
