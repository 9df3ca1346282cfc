package io.tablediff.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.checkpoint.StateStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    @Test
    void itGoesOnAfterAnError() throws InterruptedException {
        CountDownLatch loads = new CountDownLatch(3);
        StateStore exhausted = () -> {
            loads.countDown();
            throw new OutOfMemoryError("as in a busy NiFi");
        };
        CheckpointStore store =
                new CheckpointStore(exhausted, InstantSource.system(), Duration.ofMinutes(1), warning -> {});
        List<String> warnings = new CopyOnWriteArrayList<>();

        try (ExecutorService ticking = new Watchdog(store, new Components(store)).start(warnings::add)) {
            assertThat(loads.await(1, TimeUnit.MINUTES)).isTrue();
        }

        assertThat(warnings).isNotEmpty().allMatch(warning -> warning.contains("OutOfMemoryError"));
    }
}
