package io.tablediff.nifi;

import io.tablediff.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.exception.ProcessException;

/** A real pool as a controller service. */
public final class TestPool extends AbstractControllerService implements DBCPService, AutoCloseable {
    private final BasicDataSource pool = new BasicDataSource();
    private UnaryOperator<Connection> wrapper = UnaryOperator.identity();

    public TestPool(String url, String user, String password) {
        pool.setUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setMaxWait(Duration.ofMillis(500));
    }

    public static TestPool of(TestDatabase database) {
        return new TestPool(database.url(), database.user(), database.password());
    }

    public void wrapConnections(UnaryOperator<Connection> wrapper) {
        this.wrapper = wrapper;
    }

    public int borrowed() {
        return pool.getNumActive();
    }

    @Override
    public Connection getConnection() {
        try {
            return wrapper.apply(pool.getConnection());
        } catch (SQLException e) {
            throw new ProcessException(e);
        }
    }

    @Override
    public void close() {
        try {
            pool.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
