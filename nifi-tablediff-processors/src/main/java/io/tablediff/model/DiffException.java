package io.tablediff.model;

/** A lasting error, with a message meant for the operator. */
public class DiffException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DiffException(String message) {
        super(message);
    }

    public DiffException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Whether the same work may succeed a little later. */
    public boolean isTransient() {
        return false;
    }
}
