package io.tablediff.dialect.postgresql;

import com.google.common.base.Utf8;
import io.tablediff.model.DiffException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which texts a database can hold. It refuses any other even as a value to search for. */
final class ServerEncodings {
    /** PostgreSQL's LATIN1 to LATIN10 as parts of ISO 8859. */
    private static final List<Integer> LATIN_PARTS = List.of(1, 2, 3, 4, 9, 10, 13, 14, 15, 16);

    private ServerEncodings() {}

    /** Exact for the encodings of one byte a character. For the others the server decides. */
    static Predicate<String> holds(String encoding) {
        String name = encoding.matches("LATIN([1-9]|10)")
                ? "ISO-8859-" + LATIN_PARTS.get(Integer.parseInt(encoding.substring("LATIN".length())) - 1)
                : encoding.replace("ISO_8859_", "ISO-8859-")
                        .replace("WIN125", "windows-125")
                        .replace("KOI8", "KOI8-");
        if (name.equals(encoding) || !Charset.isSupported(name)) {
            return text -> true;
        }
        Charset charset = Charset.forName(name);
        return text -> charset.newEncoder().canEncode(text);
    }

    /** Reads the bytes of a text in a SQL_ASCII database, which may be in any encoding. */
    static @Nullable String readAsUtf8(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        if (bytes != null && !Utf8.isWellFormed(bytes)) {
            throw new DiffException("It holds bytes that are not valid UTF-8; correct them, or exclude the column");
        }
        return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
    }
}
