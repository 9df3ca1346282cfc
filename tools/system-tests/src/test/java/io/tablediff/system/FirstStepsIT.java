package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.tablediff.launcher.Folders;
import io.tablediff.launcher.nifi.Canvas;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Drivers;
import io.tablediff.launcher.run.ResultFolder;
import io.tablediff.testkit.Chromium;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.WebElement;

/** A new user's way, in a browser. The shared NiFi will not do, as it demands a client certificate. */
class FirstStepsIT {
    private static final List<String> PROCESSORS =
            List.of("GenerateChunkRanges", "ChecksumChunks", "CompareAndBisect", "ApplyRowFixes", "ReportDiffRuns");

    private static SeparateNiFi nifi;
    private static Browser browser;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        nifi = SeparateNiFi.start(folder, SharedSandbox.CHECKOUT.nar());
    }

    @AfterAll
    static void stop() throws IOException {
        try (SeparateNiFi server = nifi;
                Browser started = browser) {
            browser = null;
        }
    }

    @Test
    void theProcessorsCanBeDraggedOntoTheCanvas() throws IOException {
        CanvasPage canvas = emptyCanvas();

        for (String type : PROCESSORS) {
            canvas.addProcessor(type, 220 + 170 * PROCESSORS.indexOf(type));
        }

        canvas.fit();
        browser.until(
                "all are drawn",
                () -> canvas.invalidProcessors().size() == PROCESSORS.size()
                        && browser.all(".processor-name").stream()
                                .noneMatch(name -> name.getText().isEmpty()));
        assertThat(browser.all(".processor-name"))
                .extracting(WebElement::getText)
                .containsAll(PROCESSORS);
        browser.screenshot("processors");
    }

    @ParameterizedTest
    @MethodSource("templates")
    void aTemplateIsValidOnceItsParametersAreSet(Path file, @TempDir Path input) throws IOException {
        CanvasPage canvas = emptyCanvas();
        Template template = Template.read(file);
        Flow flow = new Canvas(nifi.server().client()).find(template, canvas.upload(file));

        flow.configure(requiredParameters(template, input));
        flow.enable();
        canvas.open(flow.id());
        canvas.fit();

        canvas.screenshot(file.getFileName().toString().replace(".json", ""));
        assertThat(browser.all("g.processor .run-status-icon.stopped")).hasSameSizeAs(flow.processors());
        assertThat(canvas.invalidProcessors()).isEmpty();
        assertThat(canvas.overlaps()).isEmpty();
        flow.remove();
    }

    @Test
    void theNarAloneComparesAndItsReportOpens() throws IOException {
        try (Pair pair = Pair.empty(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
            new Orders(20_000).fillWithDrift(pair);
            pair.target()
                    .execute(
                            "CREATE INDEX ON orders (status)",
                            "UPDATE orders SET status = 'open' WHERE id BETWEEN 15201 AND 15208",
                            "UPDATE orders SET note = COALESCE(note || ' ', '') WHERE id IN (5, 6)");

            ResultFolder results = nifi.compare(pair, "Tables=orders", "Chunk Size=500");

            assertThat(Folders.list(nifi.server().home().folder().resolve("extensions"), "*"))
                    .hasSize(1);
            assertThat(results.status()).isEqualTo("different");
            browser().open(results.report().toUri());
            assertThat(browser.await("h1").getText()).isEqualTo("75 differences found in 1 table");
            assertThat(browser.await(".differs td").getCssValue("background-color"))
                    .isEqualTo("rgba(253, 238, 200, 1)");
            assertThat(browser.evaluate("return performance.getEntriesByType('resource').length"))
                    .isEqualTo(0L);
            assertThat(browser.evaluate("return document.documentElement.scrollWidth <= innerWidth"))
                    .isEqualTo(true);
            browser.screenshot("report");
        }
    }

    static List<Path> templates() throws IOException {
        return Folders.list(SharedSandbox.CHECKOUT.root().resolve("templates"), "*.json");
    }

    private static Map<String, String> requiredParameters(Template template, Path input) throws IOException {
        String url = "jdbc:hsqldb:mem:unused";
        Drivers.Choice driver = new Drivers(SharedSandbox.CHECKOUT, "").forUrl(url);
        Map<String, String> byEnding = Map.of(
                "URL", url,
                "Driver Class", driver.className(),
                "Driver Location", driver.location(),
                "Tables", "words",
                "Input Directory", input.toString());
        Map<String, String> parameters = new HashMap<>();
        for (String name : template.defaults().keySet()) {
            byEnding.keySet().stream()
                    .filter(name::endsWith)
                    .forEach(ending -> parameters.put(name, byEnding.get(ending)));
        }
        return parameters;
    }

    private static CanvasPage emptyCanvas() throws IOException {
        Map<String, ?> group = Map.of("name", "My flows", "position", Map.of("x", 0, "y", 1000));
        String id = nifi.server()
                .client()
                .post(
                        "/process-groups/root/process-groups",
                        Map.of("revision", Map.of("version", 0), "component", group))
                .path("id")
                .asText();
        CanvasPage canvas = new CanvasPage(browser(), nifi.server().canvas());
        canvas.open(id);
        return canvas;
    }

    private static Browser browser() throws IOException {
        if (browser == null) {
            browser = new Browser(Chromium.findOrInstall().orElseGet(() -> abort("chromium is not available")));
        }
        return browser;
    }
}
