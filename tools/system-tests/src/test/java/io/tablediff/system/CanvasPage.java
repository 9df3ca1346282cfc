package io.tablediff.system;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.openqa.selenium.WebElement;

/** What a user does on NiFi's canvas. */
record CanvasPage(Browser browser, URI address) {
    private static final String DIALOG = "mat-dialog-container";

    void open(String groupId) throws IOException {
        browser.open(address.resolve("#/process-groups/" + groupId));
        browser.await("a.current-process-group[href$='" + groupId + "']");
    }

    void addProcessor(String type, int y) throws IOException {
        dragFromToolbar("icon-processor", y);
        browser.await(DIALOG + " input").sendKeys(type);
        browser.await(DIALOG + " .selected-type-name[title='" + type + "']");
        confirm();
    }

    /** Returns the new group's id. */
    String upload(Path template) throws IOException {
        int groups = browser.all("g.process-group").size();
        dragFromToolbar("icon-group", 300);
        browser.await(DIALOG + " input[type=file]").sendKeys(template.toString());
        confirm();
        browser.until("the group is drawn", () -> browser.all("g.process-group").size() > groups);
        return browser.await("g.process-group.selected").getDomAttribute("id").substring("id-".length());
    }

    /** NiFi draws details only of what is in view. */
    void fit() throws IOException {
        browser.await("g.processor");
        browser.click(".icon-zoom-fit");
        browser.until(
                "all is drawn",
                () -> browser.all("g.processor:not(.visible), g.connection:not(.visible)")
                        .isEmpty());
    }

    /** Without NiFi's own panels, which lie over the canvas's left edge. */
    void screenshot(String name) throws IOException {
        browser.evaluate("document.querySelector('graph-controls').style.display = 'none'");
        browser.screenshot(name);
        browser.evaluate("document.querySelector('graph-controls').style.display = ''");
    }

    /** NiFi draws its warning triangle in the place of the run status. */
    List<WebElement> invalidProcessors() {
        return browser.all("g.processor .run-status-icon.invalid");
    }

    /** The pairs of processors, funnels, labels and queue boxes that cover each other, by their text. */
    List<?> overlaps() {
        return (List<?>) browser.evaluate("""
                const boxes = [...document.querySelectorAll(
                    '.processor > .body, .funnel > .body, g.label > .body, .connection-label-container > .body')];
                const name = box => box.parentNode.textContent.slice(0, 40);
                const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
                return boxes.flatMap((one, place) => boxes.slice(0, place)
                    .filter(other => overlap(one.getBoundingClientRect(), other.getBoundingClientRect()))
                    .map(other => name(one) + ' / ' + name(other)));""");
    }

    private void dragFromToolbar(String icon, int y) throws IOException {
        browser.mouse()
                .clickAndHold(browser.await("button." + icon + ":enabled"))
                .moveByOffset(10, 20)
                .pause(Duration.ofMillis(100))
                .moveToLocation(700, y)
                .pause(Duration.ofMillis(100))
                .release()
                .perform();
    }

    private void confirm() throws IOException {
        browser.await(DIALOG + " button[mat-flat-button]:enabled").click();
        browser.until("the dialog has closed", () -> browser.all(DIALOG).isEmpty());
    }
}
