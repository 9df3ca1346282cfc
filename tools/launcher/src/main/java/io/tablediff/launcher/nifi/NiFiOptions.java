package io.tablediff.launcher.nifi;

import io.tablediff.launcher.LauncherException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * How a NiFi is started.
 *
 * @param heap a size as -Xmx takes it
 * @param properties entries of nifi.properties that add to the sandbox's own or replace them
 */
public record NiFiOptions(String heap, Access access, Map<String, String> properties) {
    /** Who may use the REST API and the canvas. Both listen on loopback only. */
    public enum Access {
        CLIENT_CERTIFICATE,
        /** Plain HTTP with no login: for sample data only. */
        ANY_LOCAL_USER
    }

    public NiFiOptions {
        if (!heap.matches("[1-9][0-9]*[mg]")) {
            throw new LauncherException("The heap must be a size such as 512m or 2g, not '" + heap + "'");
        }
    }

    /** Takes the heap from TABLEDIFF_HEAP. */
    public static NiFiOptions fromEnvironment(Access access) {
        return fromEnvironment(access, Optional.empty());
    }

    /** The earlier heap holds unless TABLEDIFF_HEAP names another. */
    public static NiFiOptions fromEnvironment(Access access, Optional<String> earlierHeap) {
        String heap = System.getenv().getOrDefault("TABLEDIFF_HEAP", "").toLowerCase(Locale.ROOT);
        return new NiFiOptions(
                heap.isBlank() ? earlierHeap.orElse("1g") : heap.replaceAll("\\s|b\\s*$", ""), access, Map.of());
    }
}
