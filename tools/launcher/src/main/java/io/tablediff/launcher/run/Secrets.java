package io.tablediff.launcher.run;

import java.util.List;
import java.util.regex.Pattern;

/** Blanks passwords in messages, which may quote a URL or whatever else the user typed. */
public record Secrets(List<String> passwords) {
    public static final Secrets NONE = new Secrets(List.of());

    /** How the names of secret URL parameters end: password, sslpassword, trustStorePassword, password2, accessToken. */
    static final String SECRET_NAME =
            "(?:password|passwd|pwd|passphrase|secret|token|(?:api|access|account|private|secret)_?key)\\d*";

    private static final String BLANK = "***";
    private static final Pattern IN_URL = Pattern.compile("(?i)(" + SECRET_NAME + "=)(?:\\{[^}]*}|[^&;\\s]+)");
    private static final Pattern BEFORE_HOST = Pattern.compile("(//[^/\\s:@]+:|:thin:[^/\\s@]+/)[^/\\s]+(?=@)");

    public String hide(String message) {
        String hidden = IN_URL.matcher(message).replaceAll("$1" + BLANK);
        hidden = BEFORE_HOST.matcher(hidden).replaceAll("$1" + BLANK);
        for (String password : passwords) {
            if (!password.isEmpty()) {
                // Only where it stands alone, or a short password would eat into ordinary words.
                hidden = hidden.replaceAll("(?<!\\w)" + Pattern.quote(password) + "(?!\\w)", BLANK);
            }
        }
        return hidden;
    }
}
