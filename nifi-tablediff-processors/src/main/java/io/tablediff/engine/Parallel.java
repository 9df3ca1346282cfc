package io.tablediff.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Runs the same work on several threads, of which the caller's is one. */
final class Parallel {
    private Parallel() {}

    /** Returns only when all have ended. */
    static void run(int threads, Runnable work) {
        try (ExecutorService others = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().daemon().name("TableDiff planner ", 1).factory())) {
            List<CompletableFuture<Void>> started = IntStream.range(1, threads)
                    .mapToObj(thread -> CompletableFuture.runAsync(work, others))
                    .toList();
            work.run();
            started.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }
}
