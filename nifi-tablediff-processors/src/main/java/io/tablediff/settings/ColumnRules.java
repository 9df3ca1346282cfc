package io.tablediff.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the columns of one table are paired and judged.
 *
 * @param renames the target's column name by the source's
 * @param softDelete the source's column in which a value makes a row count as absent
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ColumnRules(
        List<String> excluded,
        Map<String, String> renames,
        Equality equality,
        @Nullable String softDelete) {
    @JsonCreator
    static ColumnRules read(
            @JsonProperty("excluded") @Nullable List<String> excluded,
            @JsonProperty("renames") @Nullable Map<String, String> renames,
            @JsonProperty("equality") @Nullable Equality equality,
            @JsonProperty("softDelete") @Nullable String softDelete) {
        return new ColumnRules(
                excluded == null ? List.of() : excluded,
                renames == null ? Map.of() : renames,
                equality == null ? Equality.STRICT : equality,
                softDelete);
    }
}
