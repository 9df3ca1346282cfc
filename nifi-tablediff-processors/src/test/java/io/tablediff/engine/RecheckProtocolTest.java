package io.tablediff.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.run.ChunkResult;
import io.tablediff.sql.Replication;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecheckProtocolTest {
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Recheck BEGUN = Recheck.begin(ChunkResult.equal(0), "", true, 0);

    private static Recheck.Terms terms(boolean live, long lagMillis) {
        return new Recheck.Terms(0, true, live, lagMillis, PATIENCE);
    }

    /** Looks when the protocol says to, at rows that arrive evenly until the lag is over. Returns when the round ends. */
    private static long endOfRound(long lagMillis) {
        Recheck state = BEGUN;
        long seen = 0;
        for (long now = terms(true, 0).firstWait(); ; now += state.nextWait()) {
            boolean arrived = state.lookedAfter() < lagMillis;
            seen = arrived ? Math.max(seen, state.lagShown(now)) : seen;
            if (!state.goesOn(terms(true, seen), arrived, now)) {
                return now;
            }
            state = state.looked(true, now);
        }
    }

    @Test
    void whereNobodyWritesOneLookAfterFiveSecondsIsEnough() {
        assertThat(terms(false, 0).firstWait()).isEqualTo(5_000);
        assertThat(BEGUN.goesOn(terms(false, 0), false, 5_000)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 2_000, 7_000, 30_000, 120_000, 600_000})
    void aRoundOutlastsTheLagButNotByFar(long lagMillis) {
        assertThat(endOfRound(lagMillis)).isBetween(lagMillis * 3 / 2, Math.max(20_000, lagMillis * 5 / 2));
    }

    @Test
    void aChunkWithoutArrivalsWaitsForTheLagThatOthersShowed() {
        assertThat(BEGUN.goesOn(terms(true, 30_000), false, 40_000)).isTrue();
        assertThat(BEGUN.goesOn(terms(true, 30_000), false, 45_000)).isFalse();
    }

    @Test
    void aChunkThatLooksJustBeforeTheOneThatShowsTheLagIsNeverDoneFirst() {
        Recheck state = BEGUN;
        for (long now = 5_000; now < 600_000; now += state.nextWait()) {
            assertThat(state.goesOn(terms(true, state.lookedAfter()), false, now))
                    .as("at %s", now)
                    .isTrue();
            state = state.looked(true, now);
        }
    }

    @Test
    void aLateLookDoesNotMakeTheLagLonger() {
        assertThat(BEGUN.lagShown(300_000)).isEqualTo(5_000);
    }

    @Test
    void aReplicaIsWaitedForUntilItHasPassedOrPatienceEnds() {
        Recheck state = Recheck.begin(ChunkResult.equal(0), "position", true, 0);
        Recheck.Terms terms = terms(true, 0);

        assertThat(state.gate(Replication.Progress.BEHIND, terms, 61_000)).isInstanceOf(Recheck.Wait.class);
        assertThat(state.gate(Replication.Progress.STOPPED, terms, 61_000)).isInstanceOf(Recheck.Fail.class);
        assertThat(state.gate(Replication.Progress.BEHIND, terms, PATIENCE.toMillis() + 1))
                .isInstanceOf(Recheck.Fail.class);
        assertThat(state.gate(Replication.Progress.PASSED, terms, 5_000)).isEqualTo(new Recheck.Look(true));
        assertThat(state.goesOn(terms, true, 5_000)).isFalse();
    }

    @Test
    void theStateOfVersion1IsRead() {
        assertThat(Json.read("""
                {"first":{"rows":{"source":9,"target":9},"found":{"changed":1,"sourceOnly":0,"targetOnly":0},"capped":false,"unstable":0},
                 "round":2,"confirmed":1,"position":"","since":7,"proven":true}""", Recheck.class))
                .isEqualTo(new Recheck(
                        new ChunkResult(new Both<>(9L, 9L), new Counts(1, 0, 0), false, 0), 2, 1, "", 7, true, 0));
    }
}
