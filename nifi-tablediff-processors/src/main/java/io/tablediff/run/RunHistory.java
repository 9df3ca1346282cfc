package io.tablediff.run;

import com.google.common.base.Splitter;
import io.tablediff.io.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The summaries of ended runs that are still to be reported. They are few, compressed, and the oldest gives way. */
public final class RunHistory {
    private static final String SUMMARIES = "summary.";
    private static final String CLAIMS = "reporter.";
    private static final int MOST_RUNS = 20;
    private static final int MOST_BYTES = 150_000;

    /** A state value holds at most 65,535 bytes. */
    private static final int PIECE_LENGTH = 60_000;

    private static final Duration CLAIM_LIFE = Duration.ofMinutes(30);

    private final Checkpoint checkpoint;
    private final Node node;

    private record Claim(String instance, long at) {}

    RunHistory(Checkpoint checkpoint, Node node) {
        this.checkpoint = checkpoint;
        this.node = node;
    }

    /** Oldest first. */
    public List<RunSummary> unreported() {
        return checkpoint.read(
                state -> runs(state).stream().map(run -> load(state, run)).toList());
    }

    /** Whether the run is live or still to be reported. */
    public boolean knows(String run) {
        return checkpoint.read(state -> state.isRun(run) || runs(state).contains(run));
    }

    /** True if this node may report the run. */
    public boolean claim(String run) {
        RunState.Key<Claim> key = new RunState.Key<>(CLAIMS + run, Claim.class);
        long now = System.currentTimeMillis();
        return checkpoint.update(state -> {
            boolean taken = node.clustered()
                    && state.find(key)
                            .filter(claim -> !claim.instance().equals(node.instance())
                                    && now - claim.at() < CLAIM_LIFE.toMillis())
                            .isPresent();
            if (taken || !runs(state).contains(run)) {
                return false;
            }
            state.put(key, new Claim(node.instance(), now));
            return true;
        });
    }

    public void reported(String run) {
        checkpoint.update(state -> forget(state, run));
    }

    static void add(RunState state, RunSummary summary) {
        List<String> earlier = runs(state);
        for (int i = 0; i < earlier.size(); i++) {
            if (earlier.size() - i >= MOST_RUNS || state.bytes(SUMMARIES) > MOST_BYTES) {
                forget(state, earlier.get(i));
            }
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            Json.MAPPER.writeValue(out, summary);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> pieces = Splitter.fixedLength(PIECE_LENGTH)
                .splitToList(Base64.getEncoder().encodeToString(packed.toByteArray()));
        for (int i = 0; i < pieces.size(); i++) {
            state.put(piece(summary.run(), i), pieces.get(i));
        }
    }

    private static RunSummary load(RunState state, String run) {
        String text = IntStream.range(0, state.names(SUMMARIES + run + ".").size())
                .mapToObj(i -> state.get(piece(run, i)))
                .collect(Collectors.joining());
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return Json.MAPPER.readValue(in, RunSummary.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean forget(RunState state, String run) {
        state.names(SUMMARIES + run + ".").forEach(state::remove);
        state.remove(CLAIMS + run);
        return true;
    }

    private static List<String> runs(RunState state) {
        return state.names(SUMMARIES).stream()
                .map(name -> name.substring(SUMMARIES.length(), name.lastIndexOf('.')))
                .distinct()
                .sorted()
                .toList();
    }

    private static RunState.Key<String> piece(String run, int number) {
        return new RunState.Key<>(SUMMARIES + run + "." + number, String.class);
    }
}
