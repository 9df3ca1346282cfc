package io.tablediff.bench;

/** The kinds of work, in an order that lets each reuse as much as possible of the one before. */
enum Work {
    IDENTICAL,
    SCALING,
    SCATTERED,
    LATENCY,
    PERCENT,
    REPAIR,
    TIMESTAMPS,
    HISTORY,
    ALL,
    EMPTY,
    FILL,
    TABLES
}
