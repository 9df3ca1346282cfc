package io.tablediff.nifi;

import com.google.common.base.Strings;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.Equality;
import io.tablediff.settings.NameList;
import io.tablediff.settings.SqlConditions;
import java.util.List;
import java.util.Map;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.expression.ExpressionLanguageScope;

/** The properties that say what to compare. */
final class ComparisonProperties {
    private static final String PER_TABLE = " An entry such as orders.note is for that table alone.";
    private static final String SECTIONS =
            " A line that starts with a table's name and a colon begins the text for that table alone.";

    static final PropertyDescriptor TABLES = Descriptors.required(
                    "Tables",
                    "Names or * patterns, separated by commas, each with an optional schema. Write a -> b where the target's name differs, and !name to leave tables out.",
                    null,
                    NameList::parse)
            .expressionLanguageSupported(ExpressionLanguageScope.FLOWFILE_ATTRIBUTES)
            .build();
    static final PropertyDescriptor KEY_COLUMNS = Descriptors.optional(
                    "Key Columns",
                    "The columns that identify a row. If unset: the primary key, else a unique index, else rows are compared by their number of copies."
                            + PER_TABLE,
                    NameList::parse)
            .build();
    static final PropertyDescriptor EXCLUDED_COLUMNS = Descriptors.optional(
                    "Excluded Columns",
                    "Columns that are not compared and never overwritten. A key column is refused." + PER_TABLE,
                    NameList::parse)
            .build();
    static final PropertyDescriptor COLUMN_MAPPING = Descriptors.optional(
                    "Column Mapping",
                    "Renamed columns, as source_name -> target_name. Others are paired by name, in any order and letter case."
                            + PER_TABLE,
                    NameList::parse)
            .build();
    static final PropertyDescriptor ROW_FILTER = Descriptors.optional(
                    "Row Filter",
                    "An SQL condition for the rows to compare on both sides." + SECTIONS,
                    ComparisonProperties::conditions)
            .build();
    static final PropertyDescriptor TARGET_ROW_FILTER = Descriptors.optional(
                    "Target Row Filter",
                    "Replaces Row Filter for the target, where the dialects or names differ." + SECTIONS,
                    ComparisonProperties::conditions)
            .build();
    static final PropertyDescriptor PARTITION_CONDITIONS = Descriptors.optional(
                    "Partition Conditions",
                    "SQL conditions, one a line, that split a table into chunks in place of an index. Each row must meet exactly one."
                            + SECTIONS,
                    SqlConditions::sections)
            .build();
    static final PropertyDescriptor CHUNK_SIZE = Descriptors.required(
                    "Chunk Size",
                    "About how many rows a chunk holds. It grows so that a table has at most 10,000 chunks.",
                    "50000",
                    Descriptors::count)
            .build();
    static final PropertyDescriptor LOCAL_TIME_ZONE = Descriptors.optional(
                    "Local Time Zone",
                    "The zone of local timestamps, such as UTC or Europe/Berlin. Needed where they are compared with zoned ones.",
                    Descriptors::zone)
            .build();
    static final PropertyDescriptor NUMERIC_TOLERANCE = Descriptors.optional(
                    "Numeric Tolerance",
                    "Numbers that differ by at most this much are equal. Not for keys, nor for tables without one.",
                    Descriptors::decimal)
            .build();
    static final PropertyDescriptor IGNORE_TRAILING_SPACES = Descriptors.flag(
                    "Ignore Trailing Spaces",
                    "Whether texts that differ only in trailing spaces are equal. Not for keys.",
                    false)
            .build();
    static final PropertyDescriptor EMPTY_AS_NULL = Descriptors.flag(
                    "Empty As Null", "Whether empty text equals NULL. Not for keys.", false)
            .build();
    static final PropertyDescriptor TRUNCATE_TIMESTAMPS = Descriptors.flag(
                    "Truncate Timestamps",
                    "Whether the finer of two timestamp precisions is truncated to the coarser, and not rounded half up.",
                    false)
            .build();
    static final PropertyDescriptor MAX_DIFFERENCES = Descriptors.optional(
                    "Max Differences",
                    "Stops the run as incomplete once more than this many differences are found. Chunks already in work still add theirs.",
                    Descriptors::count)
            .build();
    static final PropertyDescriptor RECHECK_DELAY = Descriptors.required(
                    "Recheck Delay",
                    "How long a difference waits to be checked again, so that a change on its way to the target is not reported. A target that is a replica of the source is always waited for.",
                    "0 sec",
                    Descriptors::duration)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            TABLES,
            KEY_COLUMNS,
            EXCLUDED_COLUMNS,
            COLUMN_MAPPING,
            ROW_FILTER,
            TARGET_ROW_FILTER,
            PARTITION_CONDITIONS,
            CHUNK_SIZE,
            LOCAL_TIME_ZONE,
            NUMERIC_TOLERANCE,
            IGNORE_TRAILING_SPACES,
            EMPTY_AS_NULL,
            TRUNCATE_TIMESTAMPS,
            MAX_DIFFERENCES,
            RECHECK_DELAY);

    private ComparisonProperties() {}

    static Comparison evaluate(PropertyContext context, Map<String, String> attributes) {
        return read(
                context,
                Strings.nullToEmpty(context.getProperty(TABLES)
                                .evaluateAttributeExpressions(attributes)
                                .getValue())
                        .strip());
    }

    /** With any Expression Language left as it is. */
    static Comparison asTyped(PropertyContext context) {
        return read(context, Descriptors.text(context, TABLES));
    }

    private static Comparison read(PropertyContext context, String tables) {
        Equality equality = new Equality(
                Descriptors.value(context, LOCAL_TIME_ZONE, Descriptors::zone).orElse(null),
                Descriptors.value(context, NUMERIC_TOLERANCE, Descriptors::decimal)
                        .orElse(null),
                Descriptors.isOn(context, IGNORE_TRAILING_SPACES),
                Descriptors.isOn(context, EMPTY_AS_NULL),
                Descriptors.isOn(context, TRUNCATE_TIMESTAMPS));
        return new Comparison(
                tables,
                Descriptors.text(context, KEY_COLUMNS),
                Descriptors.text(context, EXCLUDED_COLUMNS),
                Descriptors.text(context, COLUMN_MAPPING),
                Descriptors.text(context, ROW_FILTER),
                Descriptors.text(context, TARGET_ROW_FILTER),
                Descriptors.text(context, PARTITION_CONDITIONS),
                equality,
                Descriptors.value(context, CHUNK_SIZE, Descriptors::count).orElseThrow(),
                Descriptors.value(context, MAX_DIFFERENCES, Descriptors::count).orElse(0),
                Descriptors.value(context, RECHECK_DELAY, Descriptors::duration)
                        .orElseThrow()
                        .toMillis(),
                ChangeProperties.read(context),
                Descriptors.value(context, ChangeProperties.MAX_REPAIR_ROUNDS, Descriptors::count)
                        .orElseThrow());
    }

    private static List<String> conditions(String text) {
        return SqlConditions.sections(text).stream()
                .map(section -> SqlConditions.enclose(section.text()))
                .toList();
    }
}
