package io.tablediff.bench;

import io.tablediff.launcher.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Samples the heap of another JVM. Eden is left out, since it fills with garbage however little the program needs. */
final class HeapWatch implements AutoCloseable {
    private static final Set<String> SURVIVING = Set.of("S0U", "S1U", "OU");

    private final Path log;
    private final Process sampler;

    HeapWatch(long pid, Path log) throws IOException {
        this.log = log;
        Path tools = Path.of(System.getProperty("java.home"), "bin");
        new ProcessBuilder(tools + "/jcmd", Long.toString(pid), "GC.run")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .onExit()
                .join();
        sampler = new ProcessBuilder(tools + "/jstat", "-J-Duser.language=en", "-gc", Long.toString(pid), "100ms")
                .redirectOutput(log.toFile())
                .start();
        Wait.atMost(Duration.ofSeconds(10), () -> Files.readAllLines(log).size() > 1 || !sampler.isAlive());
    }

    OptionalLong peakMegabytes() throws IOException {
        List<List<String>> lines = Files.readAllLines(log).stream()
                .map(line -> List.of(line.strip().split("\\s+")))
                .toList();
        return lines.stream()
                .skip(1)
                .filter(line -> line.size() == lines.getFirst().size())
                .mapToLong(line -> Math.round(SURVIVING.stream()
                                .mapToDouble(space -> Double.parseDouble(
                                        line.get(lines.getFirst().indexOf(space))))
                                .sum()
                        / 1024))
                .max();
    }

    @Override
    public void close() {
        sampler.destroy();
    }
}
