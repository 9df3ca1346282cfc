package io.tablediff.testkit;

import java.util.Locale;

/** The database engines that tests run on. */
public enum Engine {
    POSTGRESQL("org.postgresql.Driver"),
    MYSQL("com.mysql.cj.jdbc.Driver"),
    MARIADB("org.mariadb.jdbc.Driver"),
    H2("org.h2.Driver");

    private final String driverClass;

    Engine(String driverClass) {
        this.driverClass = driverClass;
    }

    public static Engine ofId(String id) {
        return valueOf(id.strip().toUpperCase(Locale.ROOT));
    }

    /** The lower-case name, as JDBC URLs and case files spell it. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String driverClass() {
        return driverClass;
    }

    /**
     * Whether databases can be created, after installing the engine if need be. An engine that is missing is named
     * once on standard error; under {@code CI=true} this throws instead.
     */
    public boolean isAvailable() {
        return this == H2 || SharedServers.isAvailable(this);
    }

    /** A fresh, empty database on this JVM's shared server, which starts on first use. */
    public TestDatabase createDatabase() {
        return this == H2 ? H2Databases.create() : SharedServers.endpoint(this).createDatabase();
    }
}
