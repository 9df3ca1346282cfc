package io.tablediff.system;

import io.tablediff.launcher.Wait;
import io.tablediff.testkit.Chromium;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A headless Chromium. Elements go by CSS selectors, and screenshots into target/screenshots. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    Browser(Chromium chromium) throws IOException {
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromium.driver().toFile())
                .usingAnyFreePort()
                .build();
        service.start();
        try {
            // Unlike ChromeDriver, this never looks for a browser to download.
            driver = new RemoteWebDriver(
                    service.getUrl(),
                    new ChromeOptions()
                            .setBinary(chromium.browser().toFile())
                            .addArguments(chromium.arguments())
                            .addArguments("--window-size=1700,1300"),
                    false);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    void open(URI address) {
        driver.get(address.toString());
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    WebElement await(String selector) throws IOException {
        until("the page has " + selector, () -> !all(selector).isEmpty());
        return all(selector).getFirst();
    }

    void until(String event, Wait.Condition condition) throws IOException {
        if (!Wait.atMost(PATIENCE, condition)) {
            throw new AssertionError("Waited in vain until " + event + ". See " + screenshot("timeout"));
        }
    }

    /** Clicks the middle of an element, even if a decoration lies over it. */
    void click(String selector) throws IOException {
        mouse().click(await(selector)).perform();
    }

    Actions mouse() {
        return new Actions(driver);
    }

    Object evaluate(String script) {
        return driver.executeScript(script);
    }

    Path screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(SharedSandbox.FOLDER.resolveSibling("screenshots"));
        return Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
