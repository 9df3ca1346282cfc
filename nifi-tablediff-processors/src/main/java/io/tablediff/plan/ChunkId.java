package io.tablediff.plan;

/** Names one attempt at a chunk. Work from an earlier attempt, or from another run, is recognised by it and dropped. */
public record ChunkId(String run, int table, int chunk, int attempt) {}
