package io.tablediff.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablediff.launcher.LauncherException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One side of a comparison. An empty user or password is unset.
 *
 * @param secrets the driver's other secret properties, such as sslpassword
 */
public record Database(String url, String user, String password, Map<String, String> secrets) {
    private static final String SECRET = "([\\w.-]*" + Secrets.SECRET_NAME + ")=";
    private static final Pattern USER_INFO = Pattern.compile("^(jdbc:[\\w:+-]+://)([^/?;:@]+):([^/?]*)@");
    private static final Pattern ORACLE_USER_INFO =
            Pattern.compile("^(jdbc:oracle:\\w+:)([^/@]+)/(?:\"([^\"]*)\"|([^@]*))(?=@)");
    private static final Pattern QUERY_SECRET = Pattern.compile("(?i)([?&])" + SECRET + "([^&]*)(&|$)");
    private static final Pattern SETTING_SECRET =
            Pattern.compile("(?i);\\s*" + SECRET + "(?:\\{((?:[^}]|}})*+)}|([^;]*))");
    private static final Pattern ANY_SECRET = Pattern.compile("(?i)" + SECRET);
    private static final Pattern SERVER = Pattern.compile("^jdbc:[\\w:+-]+://|^jdbc:oracle:");
    private static final Pattern RELATIVE_FILE =
            Pattern.compile("^jdbc:(?:h2|sqlite|duckdb|derby|hsqldb):(?:file:)?+(?=[^/~:;?])(?![^/;?]*:)");

    /**
     * Takes a URL as the user typed it. Passwords and other secrets in it move out, since NiFi stores and shows URLs as plain text, and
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
        Database database = new Database(url, user.strip(), password, Map.of())
                .withUserInfoMoved()
                .withSecretsMoved();
        Matcher left = ANY_SECRET.matcher(database.url);
        if (left.find()) {
            throw new LauncherException(
                    "The URL has " + left.group(1)
                            + " where the launcher cannot take it out, and NiFi would store it as plain text. Put it among the parameters at the URL's end.");
        }
        return database;
    }

    /** Whether the database runs inside the process that connects, which then holds its files. */
    public boolean isEmbedded() {
        return !SERVER.matcher(url).find();
    }

    @Override
    public String toString() {
        return Secrets.NONE.hide(url);
    }

    private Database withUserInfoMoved() {
        Matcher found = USER_INFO.matcher(url);
        if (found.find()) {
            return new Database(found.replaceFirst("$1"), decode(found.group(2)), decode(found.group(3)), secrets);
        }
        found = ORACLE_USER_INFO.matcher(url);
        if (found.find()) {
            String value = found.group(3) == null ? found.group(4) : found.group(3);
            return new Database(found.replaceFirst("$1"), found.group(2), value, secrets);
        }
        return this;
    }

    private Database withSecretsMoved() {
        Matcher found = QUERY_SECRET.matcher(url);
        if (found.find()) {
            String name = found.group(2);
            // MariaDB's driver takes the value as it stands.
            String value = url.startsWith("jdbc:mariadb:") ? found.group(3) : decode(found.group(3));
            return with(found.replaceFirst(found.group(4).isEmpty() ? "" : "$1"), name, value)
                    .withSecretsMoved();
        }
        found = SETTING_SECRET.matcher(url);
        if (found.find()) {
            String name = found.group(1);
            String value =
                    found.group(2) == null ? found.group(3) : found.group(2).replace("}}", "}");
            return with(found.replaceFirst(""), name, value).withSecretsMoved();
        }
        return this;
    }

    private Database with(String shorterUrl, String name, String value) {
        if (name.equalsIgnoreCase("password")) {
            return new Database(shorterUrl, user, value, secrets);
        }
        Map<String, String> more = new TreeMap<>(secrets);
        more.put(name, value);
        return new Database(shorterUrl, user, password, more);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }
}
