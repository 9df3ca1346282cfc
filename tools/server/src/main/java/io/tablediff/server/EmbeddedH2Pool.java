package io.tablediff.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.lifecycle.OnDisabled;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.exception.ProcessException;
import org.h2.jdbcx.JdbcConnectionPool;
import org.jspecify.annotations.Nullable;

/**
 * NiFi's own pools refuse H2, because a setting in its URL can run code. This one takes only a file or memory database,
 * and only settings that cannot.
 */
@CapabilityDescription("Connections to an embedded H2 database, for the TableDiff sandbox.")
public class EmbeddedH2Pool extends AbstractControllerService implements DBCPService {
    private static final String SETTINGS =
            "AUTO_SERVER|CASE_INSENSITIVE_IDENTIFIERS|DATABASE_TO_LOWER|DATABASE_TO_UPPER|DB_CLOSE_DELAY|DB_CLOSE_ON_EXIT|DEFAULT_NULL_ORDERING|ACCESS_MODE_DATA|CACHE_SIZE|CIPHER|IFEXISTS|IGNORECASE|LOCK_TIMEOUT|MODE|NON_KEYWORDS|SCHEMA|USER|WRITE_DELAY";
    private static final Pattern SAFE_URL =
            Pattern.compile("(?i)jdbc:h2:(?:file:|mem:)?[^;:]+(?:;(?:" + SETTINGS + ")=[\\w,-]+)*;?");
    private static final int CONNECTIONS = 16;

    private static final PropertyDescriptor URL = property("URL").required(true).build();
    private static final PropertyDescriptor USER = property("User").build();
    private static final PropertyDescriptor PASSWORD =
            property("Password").sensitive(true).build();

    private volatile @Nullable JdbcConnectionPool pool;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(URL, USER, PASSWORD);
    }

    @OnEnabled
    public void open(ConfigurationContext context) {
        String url = value(context, URL);
        if (!SAFE_URL.matcher(url).matches()) {
            throw new ProcessException("An H2 URL must name a file or memory database, with no settings but "
                    + SETTINGS.replace("|", ", "));
        }
        JdbcConnectionPool opened = JdbcConnectionPool.create(url, value(context, USER), value(context, PASSWORD));
        opened.setMaxConnections(CONNECTIONS);
        pool = opened;
    }

    @OnDisabled
    public void close() {
        if (pool != null) {
            pool.dispose();
        }
    }

    @Override
    public Connection getConnection() {
        try {
            return requireNonNull(pool).getConnection();
        } catch (SQLException e) {
            throw new ProcessException(e);
        }
    }

    private static PropertyDescriptor.Builder property(String name) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .addValidator(Validator.VALID)
                .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT);
    }

    private static String value(ConfigurationContext context, PropertyDescriptor property) {
        return requireNonNullElse(
                context.getProperty(property).evaluateAttributeExpressions().getValue(), "");
    }
}
