package io.tablediff.nifi;

import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** An account with only the given grants, and a flow that writes as it. */
record LimitedAccount(TestDatabase database, String user, TestFlow flow) implements AutoCloseable {

    static LimitedAccount in(Tables tables, String... grants) {
        TestDatabase target = tables.target();
        String user = "u" + UUID.randomUUID().toString().substring(0, 8);
        target.execute(
                target.engine() == Engine.POSTGRESQL
                        ? List.of(
                                "CREATE USER " + user + " PASSWORD 'secret'", "GRANT USAGE ON SCHEMA public TO " + user)
                        : List.of("CREATE USER " + user + " IDENTIFIED BY 'secret'"));
        TestFlow flow = new TestFlow(TestPool.of(tables.source()), new TestPool(target.url(), user, "secret"));
        LimitedAccount account = new LimitedAccount(target, user, flow.set("Tables", "t"));
        Stream.of(grants).forEach(account::grant);
        return account;
    }

    void grant(String rights) {
        database.execute("GRANT " + rights + " TO " + user);
    }

    @Override
    public void close() {
        flow.close();
        if (database.engine() == Engine.POSTGRESQL) {
            database.execute("DROP OWNED BY " + user);
        }
        database.execute("DROP USER " + user);
    }
}
