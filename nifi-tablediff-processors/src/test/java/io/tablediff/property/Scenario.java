package io.tablediff.property;

import io.tablediff.connection.Sessions;
import io.tablediff.dialect.AnyDatabase;
import io.tablediff.dialect.AnyEngine;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.sql.Access;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One random table on two databases, and the edits made to the target. The first column, {@code seq}, numbers the
 * rows, so that a diff record can be traced to its edit however each engine spells the key.
 */
final class Scenario {
    static final String TABLE = "drifted";

    /** Each chunk takes milliseconds, so tables of tiny chunks are kept shorter. */
    private static final int ROWS_PER_CHUNK = 8;

    private enum Key {
        SINGLE(1),
        COMPOSITE(2),
        NON_UNIQUE_INDEX(0),
        NONE(0);

        private final int columns;

        Key(int columns) {
            this.columns = columns;
        }
    }

    private final Random random;
    private final Both<AnyDatabase> databases;
    private final Key key;
    private final List<Family> families = new ArrayList<>(List.of(Family.SMALL_INTEGER));
    private final Both<String> definitions;
    private final int chunkSize;
    private final boolean lone;
    private final List<Row> source = new ArrayList<>();
    private final List<Row> target = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();
    private int edits;

    Scenario(Random random, Both<AnyDatabase> databases, int mostRows) {
        this.random = random;
        this.databases = databases;
        key = Family.pick(
                random, List.of(Key.SINGLE, Key.SINGLE, Key.COMPOSITE, Key.COMPOSITE, Key.NON_UNIQUE_INDEX, Key.NONE));
        if (key == Key.COMPOSITE || key == Key.NON_UNIQUE_INDEX) {
            families.add(Family.pick(random, Family.LEADING_KEYS));
        }
        if (key.columns > 0) {
            families.add(Family.pick(random, Family.KEYS));
        }
        random.ints(random.nextInt(1, 6), 0, Family.values().length).forEach(i -> families.add(Family.values()[i]));
        definitions = databases.map(database -> define(database.engine()));
        lone = random.nextBoolean();
        chunkSize = Family.pick(random, lone ? List.of(1, 2, 5, 8) : List.of(2, 7, 30, 100, 50_000));
        IntStream.range(0, random.nextInt(1, Math.min(mostRows, chunkSize * mostRows / ROWS_PER_CHUNK)))
                .forEach(serial -> source.add(row(serial)));
    }

    /** Creates both tables, replacing those of an earlier scenario. */
    void load() {
        List<Integer> order = fill(Side.SOURCE, source);
        // Lone edits lie further apart than a chunk is long, and leave its row count alone.
        int spacing = 2 * chunkSize;
        for (int rank = 0; rank < order.size(); rank++) {
            Row row = source.get(order.get(rank));
            if (lone ? rank % spacing != 0 : random.nextBoolean()) {
                target.add(row);
            } else {
                edits++;
                edit(row, lone ? 0 : random.nextInt(6));
            }
        }
        Collections.shuffle(target, random);
        fill(Side.TARGET, target);
    }

    int chunkSize() {
        return chunkSize;
    }

    int edits() {
        return edits;
    }

    boolean hasLoneEdits() {
        return lone;
    }

    /** One entry a row, such as {@code changed 7 [c2]} or {@code sourceOnly 7 []}. */
    List<String> expected() {
        return expected;
    }

    @Override
    public String toString() {
        return "%s (%s) to %s (%s), key %s, %d rows in chunks of %d"
                .formatted(
                        databases.source().engine(),
                        definitions.source(),
                        databases.target().engine(),
                        definitions.target(),
                        key,
                        source.size(),
                        chunkSize);
    }

    private void edit(Row row, int choice) {
        switch (choice) {
            case 1 -> expect("sourceOnly", row, "");
            case 2 -> {
                Row added = key.columns == 0 ? row : row(source.size() + edits);
                target.addAll(List.of(row, added));
                expect("targetOnly", added, "");
            }
            case 3 -> change(row, Math.max(1, key.columns));
            default -> change(row, random.nextInt(key.columns + 1, families.size()));
        }
    }

    private void change(Row row, int column) {
        Family family = families.get(column);
        String value = row.get(column);
        boolean toNull = column > key.columns && random.nextInt(8) == 0;
        target.add(row.with(column, value == null ? family.any(random) : toNull ? null : family.near(random, value)));
        if (key.columns > 0 && column > key.columns) {
            expect("changed", row, "c" + column);
        } else {
            expect("sourceOnly", row, "");
            expect("targetOnly", row, "");
        }
    }

    private void expect(String kind, Row row, String column) {
        expected.add(kind + " " + row.get(0) + " [" + column + "]");
    }

    private Row row(int serial) {
        String[] values = new String[families.size()];
        values[0] = Integer.toString(serial);
        for (int i = 1; i < values.length; i++) {
            Family family = families.get(i);
            if (i == key.columns) {
                values[i] = family.unique(random, serial);
            } else if (i < key.columns) {
                values[i] = family.any(new Random(random.nextInt(9) * 7_919L));
            } else {
                values[i] = random.nextInt(8) == 0 ? null : family.any(random);
            }
        }
        return new Row(values);
    }

    private String define(AnyEngine engine) {
        String columns = IntStream.range(1, families.size())
                .mapToObj(i -> ", c" + i + " " + families.get(i).declare(engine, random)
                        + (i <= key.columns ? " NOT NULL" : ""))
                .collect(Collectors.joining());
        return "seq INT NOT NULL" + columns + (key.columns == 0 ? "" : ", PRIMARY KEY (" + indexed() + ")");
    }

    private String indexed() {
        return key == Key.NONE ? "seq" : key == Key.COMPOSITE ? "c1, c2" : "c1";
    }

    /** Gives the rows' numbers in the order of the index. */
    private List<Integer> fill(Side side, List<Row> rows) {
        AnyDatabase database = databases.on(side);
        database.execute("DROP TABLE " + TABLE, "CREATE TABLE " + TABLE + " (" + definitions.on(side) + ")");
        if (key == Key.NON_UNIQUE_INDEX) {
            database.execute("CREATE INDEX by_first ON " + TABLE + " (c1)");
        }
        try (Sessions sessions = database.sessions("")) {
            Session session = sessions.on(side, Access.WRITE);
            Table table = AnyDatabase.describe(session, TABLE);
            session.write(rows.stream()
                    .map(row -> AnyDatabase.insert(table, spell(row, table)))
                    .toList());
            session.commit();
            return session.query(Sql.of("SELECT seq FROM " + TABLE + " ORDER BY " + indexed()), row -> row.getInt(1));
        }
    }

    private Row spell(Row row, Table table) {
        return new Row(IntStream.range(0, row.size())
                .mapToObj(i -> families.get(i)
                        .spell(row.get(i), table.columns().get(i).type().kind()))
                .toArray(String[]::new));
    }
}
