package io.tablediff.engine;

import io.tablediff.settings.Comparison;
import java.util.Map;

/**
 * A request to run a comparison.
 *
 * @param generator the processor that asks
 * @param configuration a fingerprint of its settings before any FlowFile's attributes; a change discards its run
 * @param settings its properties that are not at their default, for the summary
 */
public record Trigger(Comparison comparison, String generator, String configuration, Map<String, String> settings) {}
