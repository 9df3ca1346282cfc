package io.tablediff.engine;

/**
 * This service on this node.
 *
 * @param instance new each time the service is enabled
 */
public record Node(String instance, boolean clustered) {}
