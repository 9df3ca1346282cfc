package io.tablediff.run;

import io.tablediff.model.DiffException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads the state, and changes it by compare-and-set. */
public final class Checkpoint {
    private final StateStore store;

    /** The store is out of reach, and a write may or may not have happened. */
    static final class UnavailableException extends DiffException {
        private static final long serialVersionUID = 1L;

        UnavailableException(IOException cause) {
            super("The checkpoint cannot be reached: " + cause.getMessage(), cause);
        }

        @Override
        public boolean isTransient() {
            return true;
        }
    }

    public Checkpoint(StateStore store) {
        this.store = store;
    }

    <T> T read(Function<RunState, T> reader) {
        try {
            return reader.apply(new RunState(store.load().entries()));
        } catch (IOException e) {
            throw new UnavailableException(e);
        }
    }

    /** The transition may run more than once. One node's threads take turns, so that only nodes contend. */
    synchronized <T> T update(Function<RunState, T> transition) {
        try {
            while (true) {
                StateStore.Snapshot snapshot = store.load();
                RunState state = new RunState(snapshot.entries());
                T result = transition.apply(state);
                Optional<Map<String, String>> changed = state.changedEntries();
                if (changed.isEmpty() || snapshot.replaceWith(changed.get())) {
                    return result;
                }
            }
        } catch (IOException e) {
            throw new UnavailableException(e);
        }
    }
}
