package io.tablediff.model;

import com.fasterxml.jackson.annotation.JsonValue;

/** How a row differs. */
public enum DiffKind {
    CHANGED("changed"),
    SOURCE_ONLY("sourceOnly"),
    TARGET_ONLY("targetOnly");

    private final String label;

    DiffKind(String label) {
        this.label = label;
    }

    public static DiffKind onlyOn(Side side) {
        return side == Side.SOURCE ? SOURCE_ONLY : TARGET_ONLY;
    }

    @JsonValue
    public String label() {
        return label;
    }
}
