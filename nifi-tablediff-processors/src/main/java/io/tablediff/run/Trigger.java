package io.tablediff.run;

import io.tablediff.settings.Comparison;

/**
 * A request to run a comparison.
 *
 * @param generator the processor that asks
 * @param configuration a fingerprint of its settings before any FlowFile's attributes; a change discards its run
 */
public record Trigger(Comparison comparison, String generator, String configuration) {}
