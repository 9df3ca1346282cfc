package io.tablediff.run;

import io.tablediff.summary.TableSummary;

/**
 * What is kept of a table once it has left its run.
 *
 * @param number its place in the selection, from 0; in the second pass, that plus the number of tables
 * @param identity part of the identity that it had when it was planned; zero if there is none
 */
public record TableResult(int number, int identity, TableSummary summary) {}
