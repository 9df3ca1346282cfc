package io.tablediff.nifi;

import io.tablediff.settings.SyncPolicy;
import io.tablediff.settings.TriggerPolicy;
import java.util.List;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;

/** The service's properties that say what a repair may write. */
final class PolicyProperties {
    static final PropertyDescriptor INSERT_INTO_TARGET = Descriptors.flag(
                    "Insert Into Target", "Whether a repair inserts rows that only the source has.", true)
            .build();
    static final PropertyDescriptor UPDATE_TARGET = Descriptors.flag(
                    "Update Target", "Whether a repair updates rows that have changed.", true)
            .build();
    static final PropertyDescriptor DELETE_FROM_TARGET = Descriptors.flag(
                    "Delete From Target", "Whether a repair deletes rows that only the target has.", false)
            .build();
    static final PropertyDescriptor INSERT_INTO_SOURCE = Descriptors.flag(
                    "Insert Into Source",
                    "Whether a repair copies rows that only the target has into the source.",
                    false)
            .build();
    static final PropertyDescriptor MAX_DELETE_PERCENT = Descriptors.required(
                    "Max Delete Percent",
                    "If more than this share of a table's target rows would be deleted, none is and the table fails. Up to 10 rows always pass, unless the source is empty. 100 turns the guard off.",
                    "10",
                    Descriptors::percent)
            .build();

    static final PropertyDescriptor MAX_UPDATE_PERCENT = Descriptors.required(
                    "Max Update Percent",
                    "If more than this share of a table's target rows would be updated, no row of it is written and the table fails. Up to 100 rows always pass. 100 turns the guard off.",
                    "25",
                    Descriptors::percent)
            .build();
    static final PropertyDescriptor ASSUME_IDLE_TARGET = Descriptors.flag(
                    "Assume Idle Target",
                    "True states that nothing else writes the target, so that differences need no second look. Otherwise a row is written only if it still differs in the same way five seconds later, or longer where a feed is seen at work.",
                    false)
            .build();
    static final PropertyDescriptor TARGET_TRIGGERS = Descriptors.optional(
                    "Target Triggers",
                    "What a repair does where a trigger or rule of the written table would fire: Fire or Suspend. Unset, such a table is not written. Suspend needs PostgreSQL, and the right to set session_replication_role.",
                    TriggerPolicy::parse)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            INSERT_INTO_TARGET,
            UPDATE_TARGET,
            DELETE_FROM_TARGET,
            INSERT_INTO_SOURCE,
            MAX_DELETE_PERCENT,
            MAX_UPDATE_PERCENT,
            ASSUME_IDLE_TARGET,
            TARGET_TRIGGERS);

    private PolicyProperties() {}

    static SyncPolicy read(PropertyContext context) {
        return new SyncPolicy(
                Descriptors.isOn(context, INSERT_INTO_TARGET),
                Descriptors.isOn(context, UPDATE_TARGET),
                Descriptors.isOn(context, DELETE_FROM_TARGET),
                Descriptors.isOn(context, INSERT_INTO_SOURCE),
                Descriptors.value(context, MAX_DELETE_PERCENT, Descriptors::percent)
                        .orElseThrow(),
                Descriptors.value(context, MAX_UPDATE_PERCENT, Descriptors::percent)
                        .orElseThrow(),
                Descriptors.isOn(context, ASSUME_IDLE_TARGET),
                Descriptors.value(context, TARGET_TRIGGERS, TriggerPolicy::parse)
                        .orElse(TriggerPolicy.REFUSE));
    }

    static List<ValidationResult> validate(PropertyContext context) {
        if (Descriptors.isOn(context, DELETE_FROM_TARGET) && Descriptors.isOn(context, INSERT_INTO_SOURCE)) {
            return List.of(new ValidationResult.Builder()
                    .subject(INSERT_INTO_SOURCE.getName())
                    .valid(false)
                    .explanation(
                            "a row that only the target has cannot be both deleted and copied; turn off this or Delete From Target")
                    .build());
        }
        return List.of();
    }
}
