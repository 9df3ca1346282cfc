package io.tablediff.report;

import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.plan.SchemaDifference;
import java.util.Locale;

/** How the report puts numbers and terms. */
final class Words {
    private Words() {}

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** At most this many characters, with no half of a surrogate pair at the end. */
    static String start(String text, int length) {
        return text.substring(0, boundary(text, length));
    }

    /** The nearest place at or before the index where the text can be cut. */
    static int boundary(String text, int index) {
        if (index >= text.length()) {
            return text.length();
        }
        return index > 0 && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }

    static String of(DiffKind kind) {
        return switch (kind) {
            case CHANGED -> "changed";
            case SOURCE_ONLY -> "only in source";
            case TARGET_ONLY -> "only in target";
        };
    }

    static String of(SchemaDifference.Kind kind) {
        return switch (kind) {
            case COLUMN -> "Column on one side only";
            case TYPE -> "Type";
            case NARROWER_TARGET -> "Narrower in the target";
            case NULLABILITY -> "Nullability";
            case PRIMARY_KEY -> "Primary key on one side only";
            case INDEX -> "Index on one side only";
        };
    }

    static String of(Outcome outcome) {
        return switch (outcome) {
            case FAILED -> "Failed";
            case UNFINISHED -> "Not reached before the run ended";
            case POLICY -> "Left by the sync policy";
            case CHANGED_SINCE -> "Left, as changed since the comparison";
            case DRY_RUN -> "Left in a dry run";
            case APPLIED -> "Applied";
            case ALREADY_RIGHT -> "Already right";
        };
    }
}
