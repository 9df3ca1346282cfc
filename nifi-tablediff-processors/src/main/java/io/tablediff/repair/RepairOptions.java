package io.tablediff.repair;

/** The choices of one ApplyRowFixes. */
public record RepairOptions(boolean dryRun, int batchSize, boolean allowCascades, boolean propagate) {}
