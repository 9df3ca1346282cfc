package io.tablediff.model;

/** A table as the catalog spells it. On MySQL and MariaDB the schema is the database; it is empty where there is none. */
public record TableName(String schema, String name) {
    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
