package io.tablediff.sql;

import io.tablediff.model.TableName;
import java.util.List;

/**
 * A reference from a child table to a parent, which may be the same table.
 *
 * @param cascadesDelete whether deleting a parent row deletes or changes its children
 * @param cascadesUpdate whether changing the referenced columns changes the children
 * @param inheritable whether other tables can inherit from the parent. Their rows do not satisfy the reference
 */
public record ForeignKey(
        TableName child,
        List<String> childColumns,
        TableName parent,
        List<String> parentColumns,
        boolean cascadesDelete,
        boolean cascadesUpdate,
        boolean deferrable,
        boolean inheritable) {

    public ForeignKey(
            TableName child,
            List<String> childColumns,
            TableName parent,
            List<String> parentColumns,
            boolean cascadesDelete,
            boolean cascadesUpdate) {
        this(child, childColumns, parent, parentColumns, cascadesDelete, cascadesUpdate, false, false);
    }
}
