package io.tablediff.sql;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error from one of the databases, without any credential in its message. */
public final class DatabaseException extends DiffException {
    private static final long serialVersionUID = 1L;
    private static final Pattern URL = Pattern.compile("jdbc:[^\\s'\"]+");
    private static final Pattern USER_INFO = Pattern.compile("(?<=//)[^/]*@|(?<=:)[^:/]+/.*(?=@)");
    private static final Pattern SECRET = Pattern.compile("(?i)\\b(password\\w*|pwd|user)=[^&;,)\\s]*");

    private final Cause reason;

    public enum Cause {
        /** The connection or the server is gone for now. */
        OUTAGE,
        /** A deadlock or lock timeout; the connection is still good. */
        CONTENTION,
        /** A unique or foreign key is in the way, which another fix may change. */
        CONFLICT,
        /** Missing rights or objects, or a timeout: no other row would fare better. */
        REFUSED,
        OTHER;

        public static Cause of(SQLException error) {
            String state = Strings.nullToEmpty(error.getSQLState());
            if (state.startsWith("40")) {
                return CONTENTION;
            }
            if (state.startsWith("28")
                    || state.startsWith("42")
                    || state.startsWith("25")
                    || error instanceof SQLTimeoutException) {
                return REFUSED;
            }
            if (state.startsWith("08")
                    || error instanceof SQLTransientException
                    || error instanceof SQLRecoverableException) {
                return OUTAGE;
            }
            boolean nullOrCheck = Set.of("23502", "23513", "23514").contains(state);
            return state.startsWith("23") && !nullOrCheck ? CONFLICT : OTHER;
        }
    }

    public DatabaseException(String context, Cause reason, Throwable error) {
        // The error is not chained, since its own message would reach the log unscrubbed.
        super(context + ": " + scrub(describe(error)));
        setStackTrace(error.getStackTrace());
        this.reason = reason;
    }

    static DatabaseException of(Side side, Dialect dialect, SQLException error) {
        // A batch's own message repeats the statement with all its values; the next one is the database's.
        SQLException cause = error instanceof BatchUpdateException && error.getNextException() != null
                ? error.getNextException()
                : error;
        return new DatabaseException("The " + side + " database reports", dialect.classify(cause), cause);
    }

    public Cause reason() {
        return reason;
    }

    @Override
    public boolean isTransient() {
        return reason == Cause.OUTAGE || reason == Cause.CONTENTION;
    }

    public static String withoutCredentials(String url) {
        String address = USER_INFO
                .matcher(Splitter.on(CharMatcher.anyOf("?;"))
                        .split(url)
                        .iterator()
                        .next())
                .replaceAll("");
        return SECRET.matcher(address).replaceAll("$1=***");
    }

    private static String scrub(String message) {
        String withoutUrls =
                URL.matcher(message).replaceAll(url -> Matcher.quoteReplacement(withoutCredentials(url.group())));
        return SECRET.matcher(withoutUrls).replaceAll("$1=***");
    }

    private static String describe(Throwable error) {
        String message = Objects.requireNonNullElse(error.getMessage(), error.toString());
        String root = Strings.nullToEmpty(Throwables.getRootCause(error).getMessage());
        return CharMatcher.whitespace()
                .trimAndCollapseFrom(message.contains(root) ? message : message + " (" + root + ")", ' ');
    }
}
