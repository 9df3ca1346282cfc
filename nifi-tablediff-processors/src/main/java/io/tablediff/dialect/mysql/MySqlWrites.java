package io.tablediff.dialect.mysql;

import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import io.tablediff.sql.Writes;
import java.util.List;
import java.util.Optional;

/** Locks and writes on MySQL and MariaDB. */
final class MySqlWrites implements Writes {
    @Override
    public boolean explainChecksRights() {
        return true;
    }

    @Override
    public boolean insertsManyRows() {
        return true;
    }

    @Override
    public Optional<Sql> deleteOne(Table table, Sql condition) {
        return Optional.of(Sql.of("DELETE FROM ", table.quoted(), " WHERE ", condition, " LIMIT 1"));
    }

    @Override
    public List<String> scriptOpening() {
        return List.of(
                "SET NAMES utf8mb4",
                "SET time_zone = '+00:00', sql_mode = " + MySqlDialect.SQL_MODE,
                "START TRANSACTION");
    }
}
