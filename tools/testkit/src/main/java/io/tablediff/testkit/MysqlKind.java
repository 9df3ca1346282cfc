package io.tablediff.testkit;

import java.nio.file.Path;
import java.util.List;

final class MysqlKind extends MysqlFamilyKind {
    MysqlKind() {
        super("mysqld", "mysql");
    }

    @Override
    public List<String> programs() {
        return List.of("mysqld", "mysql");
    }

    /** Debian's mysqld and mysql are MariaDB. */
    @Override
    public boolean owns(Path program) {
        return !Command.of(program).with("--no-defaults", "--version").run().contains("MariaDB");
    }

    @Override
    public String urlParameters() {
        return "sslMode=DISABLED&allowPublicKeyRetrieval=true";
    }

    @Override
    public List<String> condaPackages() {
        return List.of("mysql-server=8.4", "mysql-client=8.4");
    }

    @Override
    public List<String> debianPackages() {
        return List.of();
    }

    @Override
    Command createDataFolder(Installation installation, Path folder) {
        return onDataFolder(installation.program("mysqld"), folder)
                .with("--initialize-insecure", "--innodb-flush-method=nosync");
    }

    @Override
    public Command server(Installation installation, Path folder, int port) {
        return super.server(installation, folder, port).with("--mysqlx=OFF");
    }
}
