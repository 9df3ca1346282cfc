package io.tablediff.settings;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The user's choices about what counts as equal. Null and false are the strict defaults. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Equality(
        @Nullable String localTimeZone,
        @Nullable BigDecimal numericTolerance,
        boolean ignoreTrailingSpaces,
        boolean emptyAsNull,
        boolean truncateTimestamps) {
    public static final Equality STRICT = new Equality(null, null, false, false, false);
}
