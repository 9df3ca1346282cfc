package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.reflect.Reflection;
import io.tablediff.testkit.DatabaseServer;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

/** Two MariaDB servers that were installed alike have the same id and the same folder. */
class ServerIdentityTest {
    @Test
    void aFileIsRefusedOnALookalikeServerButNotAfterItsTableWasRebuilt() {
        assumeTrue(Engine.MARIADB.isAvailable());
        try (DatabaseServer staging = DatabaseServer.startFast(Engine.MARIADB);
                DatabaseServer production = DatabaseServer.startFast(Engine.MARIADB);
                TestDatabase source = Engine.H2.createDatabase()) {
            source.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            TestDatabase tried = staging.createDatabase("shop");
            TestDatabase real = production.createDatabase("shop");
            tried.execute("CREATE TABLE t (id INT PRIMARY KEY)", "DO SLEEP(1)");
            real.execute("CREATE TABLE t (id INT PRIMARY KEY)", "DO SLEEP(1)");
            try (TestFlow onStaging = flow(source, tried);
                    TestFlow onProduction = flow(source, real)) {
                String file = onStaging.compare().file("differences.jsonl");

                assertThat(onProduction.apply(file).errors())
                        .singleElement()
                        .asString()
                        .contains("another target database");
                assertThat(real.query("SELECT * FROM t")).isEmpty();

                tried.execute("ALTER TABLE t FORCE");
                assertThat(onStaging.apply(file).records("applied")).hasSize(1);
            }
        }
    }

    private static TestFlow flow(TestDatabase source, TestDatabase target) {
        TestPool pool = TestPool.of(target);
        pool.wrapConnections(ServerIdentityTest::inTheDefaultFolder);
        return new TestFlow(TestPool.of(source), pool).set("Tables", "t");
    }

    private static Connection inTheDefaultFolder(Connection connection) {
        return Reflection.newProxy(Connection.class, (proxy, method, arguments) -> {
            if (method.getName().equals("prepareStatement")) {
                arguments[0] = arguments[0].toString().replace("@@datadir", "'/var/lib/mysql/'");
            }
            return method.getName().equals("unwrap") ? proxy : method.invoke(connection, arguments);
        });
    }
}
