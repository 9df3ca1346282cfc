package io.tablediff.testkit.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many tables of 100 orders. In every tenth, one row of the target is changed. */
public record SmallTables(int count, Findings planted) {
    public static final String PATTERN = "small_*";
    public static final int ROWS = 100;

    public static SmallTables create(Sides sides, int count) {
        sides.each(site -> {
            Sql sql = site.sql();
            site.execute(IntStream.range(0, count)
                    .mapToObj(SmallTables::name)
                    .flatMap(name -> Stream.of(
                            TestTable.create(sql, Shape.ORDERS, name),
                            TestTable.insert(
                                    sql, Shape.ORDERS, name, "SELECT i AS n FROM " + sql.numbers(1, ROWS), "")))
                    .toList());
        });
        Findings planted = new Findings();
        List<String> changes = new ArrayList<>();
        for (int table = 0; table < count; table += 10) {
            int id = table / 10 % ROWS + 1;
            changes.add("UPDATE " + name(table) + " SET qty = qty + 1 WHERE id = " + id);
            planted.add("changed", List.of(Integer.toString(id)));
        }
        sides.target().execute(changes);
        return new SmallTables(count, planted);
    }

    public static String name(int table) {
        return "small_%05d".formatted(table);
    }
}
