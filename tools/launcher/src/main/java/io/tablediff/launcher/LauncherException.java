package io.tablediff.launcher;

/** A failure whose message is written for the user, so that it needs no stack trace. */
public class LauncherException extends RuntimeException {
    public LauncherException(String message) {
        super(message);
    }

    public LauncherException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
