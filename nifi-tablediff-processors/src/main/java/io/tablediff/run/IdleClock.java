package io.tablediff.run;

/** Measures by the wall clock how long a run has stood still, so that time in which NiFi was down counts too. */
@Stored
final class IdleClock {
    /** Busy nodes tell the run about once a second. A longer silence is a pause. */
    private static final long LONGEST_BEAT_MILLIS = 3_000;

    /** A pause this long makes what follows a resumed run. */
    private static final long INTERRUPTION_MILLIS = 10_000;

    /** When the run last heard of anything; zero if that is not known. */
    long heardAt;

    /** How long nothing has worked on the run since it last got ahead. */
    long idleMillis;

    boolean interrupted;

    long idleAt(long now) {
        return idleMillis + (silence(now) > LONGEST_BEAT_MILLIS ? silence(now) : 0);
    }

    void worked(long now) {
        hear(idleAt(now), now);
    }

    void idled(long now) {
        hear(idleMillis + silence(now), now);
    }

    void gotAhead(long now) {

        hear(0, now);
    }

    private void hear(long idle, long now) {
        interrupted |= idleAt(now) >= INTERRUPTION_MILLIS;
        idleMillis = idle;
        // A node whose clock is behind must not make the others see a pause.
        heardAt = Math.max(heardAt, now);
    }

    private long silence(long now) {
        return heardAt == 0 ? 0 : Math.max(0, now - heardAt);
    }
}
