package io.tablediff.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** One of the two databases. */
public enum Side {
    @JsonProperty("source")
    SOURCE,
    @JsonProperty("target")
    TARGET;

    public Side other() {
        return this == SOURCE ? TARGET : SOURCE;
    }

    @Override
    public String toString() {
        return this == SOURCE ? "source" : "target";
    }
}
