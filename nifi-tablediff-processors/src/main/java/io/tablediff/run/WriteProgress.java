package io.tablediff.run;

import io.tablediff.model.Counts;

/**
 * How far one repair task has got. It tells the run before each commit, since it may not live to tell afterwards.
 *
 * @param sequence rises with each message of the task
 * @param inDoubt the rows of the transaction that is about to commit
 */
public record WriteProgress(int sequence, Counts committed, Counts inDoubt) {}
