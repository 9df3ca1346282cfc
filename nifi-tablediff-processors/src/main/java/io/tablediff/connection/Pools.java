package io.tablediff.connection;

import com.google.common.util.concurrent.RateLimiter;
import io.tablediff.model.Both;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The two connection pools, and the limits on their use.
 *
 * @param rowRate shared by all tasks of a node; null for no limit
 */
public record Pools(
        Both<Pool> pools, Duration queryTimeout, @Nullable RateLimiter rowRate) {
    @FunctionalInterface
    public interface Pool {
        Connection borrow() throws SQLException;
    }
}
