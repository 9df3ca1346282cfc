package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Side;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An emptied source and target with a flow between them, for tests that write their own tables. */
record Tables(TestDatabase source, TestDatabase target, TestFlow flow) implements AutoCloseable {
    static Tables on(Engine engine) {
        return on(engine, engine);
    }

    static Tables on(Engine sourceEngine, Engine targetEngine) {
        TestDatabase source = Scratch.emptied(sourceEngine, Side.SOURCE);
        TestDatabase target = Scratch.emptied(targetEngine, Side.TARGET);
        return new Tables(source, target, TestFlow.between(source, target).set("Tables", "t"));
    }

    /** Table t with rows (1, 1) to (rows, rows) on both sides. */
    Tables numbered(int rows) {
        return both(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                IntStream.rangeClosed(1, rows)
                        .mapToObj(id -> "(" + id + "," + id + ")")
                        .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")));
    }

    Tables both(String... statements) {
        source.execute(statements);
        target.execute(statements);
        return this;
    }

    void assertSame(String query) {
        assertThat(target.query(query)).isEqualTo(source.query(query));
    }

    String inTarget(String query) {
        return target.query(query).toString();
    }

    @Override
    public void close() {
        flow.close();
    }
}
