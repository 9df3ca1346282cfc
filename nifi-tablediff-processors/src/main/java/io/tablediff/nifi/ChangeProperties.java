package io.tablediff.nifi;

import com.google.common.base.Ascii;
import io.tablediff.incremental.HistoryColumn;
import io.tablediff.model.DiffException;
import io.tablediff.settings.ChangeDetection;
import io.tablediff.settings.NameList;
import io.tablediff.settings.NamePattern;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;

/** The properties of incremental sync. */
final class ChangeProperties {
    /** Without a list of allowed values, which NiFi would hold to one letter case. */
    static final PropertyDescriptor CHANGE_DETECTION = Descriptors.required(
                    "Change Detection",
                    "Checksums, Timestamp Columns or History Table. Checksums compare every row. The other two do so once, and from then on only the rows that have changed in the source.",
                    ChangeDetection.Method.CHECKSUMS.label(),
                    ChangeDetection.Method::parse)
            .build();

    static final PropertyDescriptor TIMESTAMP_COLUMNS = onlyFor(
            Descriptors.optional(
                    "Timestamp Columns",
                    "The source's columns that hold when a row was created, updated or soft-deleted. A table that has none of them is compared in full. An entry such as orders.paid_at is for that table alone.",
                    NameList::parse),
            ChangeDetection.Method.TIMESTAMP_COLUMNS);

    static final PropertyDescriptor HISTORY_TABLE = onlyFor(
            Descriptors.optional(
                    "History Table",
                    "The table in the source that logs each change, with an optional schema.",
                    ChangeProperties::oneName),
            ChangeDetection.Method.HISTORY_TABLE);

    static final PropertyDescriptor HISTORY_COLUMNS = onlyFor(
            Descriptors.optional(
                    "History Columns",
                    "The history table's columns, where they differ from: id -> id, table -> table_name, key -> row_key, author -> changed_by, time -> changed_at. It need not have an author or a time.",
                    HistoryColumn::parse),
            ChangeDetection.Method.HISTORY_TABLE);

    static final PropertyDescriptor LATE_COMMIT_ALLOWANCE = onlyFor(
            Descriptors.optional(
                            "Late Commit Allowance",
                            "How far each run looks back before its mark. It must cover applications whose clocks are behind, and the longest transaction if the source's account cannot see open transactions.",
                            Descriptors::duration)
                    .defaultValue("5 min"),
            ChangeDetection.Method.TIMESTAMP_COLUMNS,
            ChangeDetection.Method.HISTORY_TABLE);

    static final PropertyDescriptor FULL_RUN_EVERY = onlyFor(
            Descriptors.optional(
                    "Full Run Every",
                    "One in this many runs compares every row, which also finds hard deletes and changes made to the target.",
                    Descriptors.countOf("run")),
            ChangeDetection.Method.TIMESTAMP_COLUMNS,
            ChangeDetection.Method.HISTORY_TABLE);

    static final PropertyDescriptor SOFT_DELETE_COLUMN = Descriptors.optional(
                    "Soft Delete Column",
                    "Turns soft deletes into real ones: a source row with a time in this column counts as absent, so Delete From Target deletes its copy. If unset, soft deletes are copied like any change. An entry such as orders.deleted_at is for that table alone.",
                    NameList::parse)
            .build();

    static final PropertyDescriptor MAX_REPAIR_ROUNDS = Descriptors.required(
                    "Max Repair Rounds",
                    "A repairing run compares and repairs a table again until it finds no difference, at most this many times in all.",
                    "1",
                    Descriptors::count)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            CHANGE_DETECTION,
            TIMESTAMP_COLUMNS,
            HISTORY_TABLE,
            HISTORY_COLUMNS,
            LATE_COMMIT_ALLOWANCE,
            FULL_RUN_EVERY,
            SOFT_DELETE_COLUMN,
            MAX_REPAIR_ROUNDS);

    private ChangeProperties() {}

    static ChangeDetection read(PropertyContext context) {
        ChangeDetection.Method method = ChangeDetection.Method.parse(Descriptors.text(context, CHANGE_DETECTION));
        boolean history = method == ChangeDetection.Method.HISTORY_TABLE;
        boolean marks = method != ChangeDetection.Method.CHECKSUMS;
        String allowance = marks ? Descriptors.text(context, LATE_COMMIT_ALLOWANCE) : "0";
        return new ChangeDetection(
                method,
                method == ChangeDetection.Method.TIMESTAMP_COLUMNS ? Descriptors.text(context, TIMESTAMP_COLUMNS) : "",
                history ? Descriptors.text(context, HISTORY_TABLE) : "",
                history ? Descriptors.text(context, HISTORY_COLUMNS) : "",
                Descriptors.text(context, SOFT_DELETE_COLUMN),
                Descriptors.duration(allowance.isEmpty() ? LATE_COMMIT_ALLOWANCE.getDefaultValue() : allowance)
                        .toMillis(),
                marks
                        ? Descriptors.value(context, FULL_RUN_EVERY, Descriptors.countOf("run"))
                                .orElse(0)
                        : 0);
    }

    /** A method needs the property of its own name. */
    static List<ValidationResult> validate(PropertyContext context) {
        ChangeDetection settings = read(context);
        return settings.keepsMarks()
                        && NameList.parse(settings.timestampColumns() + settings.historyTable())
                                .isEmpty()
                ? List.of(new ValidationResult.Builder()
                        .subject(settings.method().label())
                        .valid(false)
                        .explanation("Change Detection needs it to say where to look")
                        .build())
                : List.of();
    }

    /** NiFi matches the value exactly, so the likely spellings are listed. */
    private static PropertyDescriptor onlyFor(PropertyDescriptor.Builder property, ChangeDetection.Method... methods) {
        String[] spellings = Stream.of(methods)
                .map(ChangeDetection.Method::label)
                .flatMap(label -> Stream.of(
                        label,
                        Ascii.toLowerCase(label),
                        Ascii.toUpperCase(label),
                        label.charAt(0) + Ascii.toLowerCase(label.substring(1))))
                .toArray(String[]::new);
        return property.dependsOn(CHANGE_DETECTION, spellings[0], Arrays.copyOfRange(spellings, 1, spellings.length))
                .build();
    }

    private static NamePattern oneName(String text) {
        List<NameList.Entry> entries = NameList.parse(text);
        if (entries.size() != 1 || entries.getFirst().name().parts().size() > 2) {
            throw new DiffException("it must be one name, as table or schema.table");
        }
        return entries.getFirst().name();
    }
}
