package io.tablediff.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablediff.launcher.LauncherException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One side of a comparison. An empty user or password is unset. */
public record Database(String url, String user, String password) {
    private static final Pattern USER_INFO = Pattern.compile("^(jdbc:[\\w:+-]+://)([^/?;:@]+):([^/?]*)@");
    private static final Pattern QUERY_PASSWORD = Pattern.compile("(?i)([?&])password=([^&]*)(&|$)");
    private static final Pattern SETTING_PASSWORD = Pattern.compile("(?i);password=(?:\\{([^}]*)}|([^;]*))");
    private static final Pattern SERVER = Pattern.compile("^jdbc:[\\w:+-]+://|^jdbc:oracle:");
    private static final Pattern RELATIVE_FILE =
            Pattern.compile("^jdbc:(?:h2|sqlite|duckdb|derby|hsqldb):(?:file:)?+(?=[^/~:;?])(?![^/;?]*:)");

    /**
     * Takes a URL as the user typed it. A password in it moves out, since NiFi stores and shows URLs as plain text, and
     * a relative file becomes absolute, since NiFi has a working directory of its own.
     */
    public static Database of(String typedUrl, String user, String password) {
        String url = typedUrl.strip();
        if (!url.startsWith("jdbc:")) {
            throw new LauncherException("A database URL starts with jdbc:, as in jdbc:postgresql://localhost/shop");
        }
        Matcher file = RELATIVE_FILE.matcher(url);
        if (file.find()) {
            url = file.group() + Path.of("").toAbsolutePath() + "/" + url.substring(file.end());
        }
        return new Database(url, user.strip(), password).withCredentialsMoved();
    }

    /** Whether the database runs inside the process that connects, which then holds its files. */
    public boolean isEmbedded() {
        return !SERVER.matcher(url).find();
    }

    @Override
    public String toString() {
        return Secrets.NONE.hide(url);
    }

    private Database withCredentialsMoved() {
        Matcher found = USER_INFO.matcher(url);
        if (found.find()) {
            return new Database(found.replaceFirst("$1"), decode(found.group(2)), decode(found.group(3)));
        }
        found = QUERY_PASSWORD.matcher(url);
        if (found.find()) {
            // MariaDB's driver takes the value as it stands.
            String value = url.startsWith("jdbc:mariadb:") ? found.group(2) : decode(found.group(2));
            return new Database(found.replaceFirst(found.group(3).isEmpty() ? "" : "$1"), user, value);
        }
        found = SETTING_PASSWORD.matcher(url);
        if (found.find()) {
            String value = found.group(1) == null ? found.group(2) : found.group(1);
            return new Database(found.replaceFirst(""), user, value);
        }
        return this;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }
}
