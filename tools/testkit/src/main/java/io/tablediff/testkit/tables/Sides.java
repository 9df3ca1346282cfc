package io.tablediff.testkit.tables;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

public record Sides(Site source, Site target) {
    public List<Site> both() {
        return List.of(source, target);
    }

    /** Works on the two at the same time. */
    public void each(Consumer<Site> action) {
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> action.accept(source));
        action.accept(target);
        other.join();
    }
}
