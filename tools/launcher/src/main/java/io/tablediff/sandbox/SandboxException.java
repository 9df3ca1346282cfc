package io.tablediff.sandbox;

/** A failure whose message is written for the user, so that it needs no stack trace. */
public class SandboxException extends RuntimeException {
    public SandboxException(String message) {
        super(message);
    }

    public SandboxException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
