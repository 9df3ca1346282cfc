package io.tablediff.system;

import io.tablediff.launcher.nifi.NiFiHome;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The largest sizes that a component's state has had, read from the journals of NiFi's local state provider, since the
 * REST API shows only 500 entries. A journal holds the whole state once for each change.
 */
record StateSizes(int mostEntries, int longestValue, long mostBytes) {
    private static final StateSizes NONE = new StateSizes(0, 0, 0);

    static StateSizes read(NiFiHome home, String componentId) throws IOException {
        ByteArrayOutputStream marker = new ByteArrayOutputStream();
        new DataOutputStream(marker).writeUTF(componentId);
        StateSizes largest = NONE;
        try (Stream<Path> files = Files.walk(home.folder().resolve("state/local"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
                    while (true) {
                        skipPast(in, marker.toByteArray());
                        largest = largest.max(readState(in));
                    }
                } catch (java.io.EOFException expected) {
                    // The file has ended, after a kill perhaps in the middle of a state.
                }
            }
        }
        return largest;
    }

    StateSizes max(StateSizes other) {
        return new StateSizes(
                Math.max(mostEntries, other.mostEntries),
                Math.max(longestValue, other.longestValue),
                Math.max(mostBytes, other.mostBytes));
    }

    private static void skipPast(DataInputStream in, byte[] marker) throws IOException {
        for (int matched = 0; matched < marker.length; ) {
            byte next = in.readByte();
            matched = next == marker[matched] ? matched + 1 : next == marker[0] ? 1 : 0;
        }
    }

    private static StateSizes readState(DataInputStream in) throws IOException {
        if (in.readUTF().equals("DELETE")) {
            return NONE;
        }
        in.skipNBytes(Long.BYTES);
        int entries = in.readInt();
        int longest = 0;
        long bytes = 0;
        for (int text = 0; text < 2 * entries; text++) {
            int length = in.readBoolean() ? in.readUnsignedShort() : 0;
            in.skipNBytes(length);
            longest = Math.max(longest, length);
            bytes += 1 + Short.BYTES + length;
        }
        return new StateSizes(entries, longest, bytes);
    }
}
