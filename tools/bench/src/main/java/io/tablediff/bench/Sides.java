package io.tablediff.bench;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

record Sides(Site source, Site target) {
    List<Site> both() {
        return List.of(source, target);
    }

    /** Works on the two at the same time. */
    void each(Consumer<Site> action) {
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> action.accept(source));
        action.accept(target);
        other.join();
    }
}
