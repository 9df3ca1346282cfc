package io.tablediff.sql;

import io.tablediff.model.TableName;
import java.util.Optional;
import java.util.Set;

/** Counting in plain SQL, so that a script can tell what it did. Names, conditions and messages never hold a user's text. */
public interface ScriptCounters {

    /** A statement that gives a counter a value. */
    Sql set(String counter, Sql value);

    /** An expression for a counter's value. */
    String get(String counter);

    /** A statement that fails if the condition holds. The message is an expression. */
    String failIf(String condition, String message);

    /** A query for a table's triggers, where the account that runs a script may see more than the one that wrote it. */
    default Optional<Sql> countTriggers(TableName table, Set<WriteKind> events) {
        return Optional.empty();
    }
}
