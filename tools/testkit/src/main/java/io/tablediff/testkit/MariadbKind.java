package io.tablediff.testkit;

import java.nio.file.Path;
import java.util.List;

final class MariadbKind extends MysqlFamilyKind {
    MariadbKind() {
        super("mariadbd", "mariadb");
    }

    @Override
    public List<String> programs() {
        return List.of("mariadbd", "mariadb-install-db", "mariadb");
    }

    @Override
    public String urlParameters() {
        return "sslMode=disable";
    }

    @Override
    public List<String> condaPackages() {
        return List.of();
    }

    @Override
    public List<String> debianPackages() {
        return List.of("mariadb-server");
    }

    @Override
    Command createDataFolder(Installation installation, Path folder) {
        return onDataFolder(installation.program("mariadb-install-db"), folder)
                .with("--skip-test-db", "--skip-name-resolve");
    }
}
