package io.tablediff.nifi;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;

/** Lets a test act in the middle of a task's work with a connection. */
final class Interceptor {
    private Interceptor() {}

    /** The same connection, which runs the action each time the method has returned. */
    static Connection after(Connection connection, String method, Runnable action) {
        return Reflection.newProxy(Connection.class, (proxy, called, arguments) -> {
            try {
                Object result = called.getName().equals("unwrap") ? proxy : called.invoke(connection, arguments);
                if (called.getName().equals(method)) {
                    action.run();
                }
                return result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
