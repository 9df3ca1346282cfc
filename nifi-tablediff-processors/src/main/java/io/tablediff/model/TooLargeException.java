package io.tablediff.model;

/** Rows that hold too many bytes to be read. Fewer of them at a time may succeed. */
public final class TooLargeException extends DiffException {
    private static final long serialVersionUID = 1L;

    public TooLargeException(String message) {
        super(message);
    }
}
