package io.tablediff.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.nifi.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunRequestTest {
    private static final Checkout CHECKOUT = new Checkout(Path.of("../.."));

    @Test
    void forgivesCaseAndSpaces() throws IOException {
        RunRequest request = request("jdbc:mysql://db/a", " row  FILTER = a = 'B' \r\n", "deletefromtarget=TRUE");

        assertThat(request.parameters())
                .containsEntry("Row Filter", "a = 'B'")
                .containsEntry("Delete From Target", "true")
                .containsEntry("Source Driver Class", "com.mysql.cj.jdbc.Driver");
    }

    @Test
    void listsTheKnownNamesForAnUnknownOne() {
        assertThatThrownBy(() -> request("jdbc:mysql://db/a", "Tabels=a"))
                .hasMessageContainingAll("no parameter 'Tabels'", "Tables", "Chunk Size");
    }

    @Test
    void refusesASettingWithoutAValue() {
        assertThatThrownBy(() -> request("jdbc:mysql://db/a", "Tables")).hasMessageContaining("Name=value");
    }

    @Test
    void refusesAPasswordAsASetting() {
        assertThatThrownBy(() -> request("jdbc:mysql://db/a", "source password=hunter2"))
                .hasMessageContaining("TABLEDIFF_SOURCE_PASSWORD")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void namesTheMissingDriver() {
        assertThatThrownBy(() -> request("jdbc:db2://db/a")).hasMessageContainingAll("jdbc:db2:", "TABLEDIFF_DRIVERS");
    }

    private static RunRequest request(String url, String... settings) throws IOException {
        Database database = Database.of(url, "", "");
        Template template = Template.read(CHECKOUT.template("compare"));
        return RunRequest.of(template, database, database, new Drivers(CHECKOUT, ""), List.of(settings));
    }
}
