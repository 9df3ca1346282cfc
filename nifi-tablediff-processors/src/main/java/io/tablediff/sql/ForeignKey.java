package io.tablediff.sql;

import io.tablediff.model.TableName;
import java.util.List;
import java.util.Set;

/**
 * A reference from a child table to a parent, which may be the same table.
 *
 * @param cascadesDelete whether deleting a parent row deletes or changes its children
 * @param cascadesUpdate whether changing the referenced columns changes the children
 * @param inheritable those of the two tables that others can inherit from. The key does not reach their rows
 */
public record ForeignKey(
        TableName child,
        List<String> childColumns,
        TableName parent,
        List<String> parentColumns,
        boolean cascadesDelete,
        boolean cascadesUpdate,
        boolean deferrable,
        Set<TableName> inheritable) {

    public ForeignKey(
            TableName child,
            List<String> childColumns,
            TableName parent,
            List<String> parentColumns,
            boolean cascadesDelete,
            boolean cascadesUpdate) {
        this(child, childColumns, parent, parentColumns, cascadesDelete, cascadesUpdate, false, Set.of());
    }

    /** The rows of the child or the parent that the key is about, as they stand after FROM. */
    public String rowsOf(TableName table, Syntax syntax) {
        return (inheritable.contains(table) ? "ONLY " : "") + syntax.quote(table);
    }
}
