package io.tablediff.bench;

import io.tablediff.testkit.tables.Site;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

/** A fixed number of threads for one database, each with a connection of its own. */
final class Workers implements AutoCloseable {
    private final Site site;
    private final ExecutorService threads;
    private final BlockingQueue<Connection> idle = new LinkedBlockingQueue<>();

    interface Job<T> {
        T run(Site site, Connection connection) throws SQLException;
    }

    /** Connects at once, since the product's pools are warm too. */
    Workers(Site site, int count) throws SQLException {
        this.site = site;
        threads = Executors.newFixedThreadPool(count);
        for (int i = 0; i < count; i++) {
            idle.add(site.connect());
        }
    }

    <T> CompletableFuture<T> submit(Job<T> job) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Connection connection = idle.remove();
                    try {
                        return job.run(site, connection);
                    } catch (SQLException e) {
                        throw new CompletionException(e);
                    } finally {
                        idle.add(connection);
                    }
                },
                threads);
    }

    @Override
    public void close() throws SQLException {
        threads.close();
        for (Connection connection : idle) {
            connection.close();
        }
    }
}
