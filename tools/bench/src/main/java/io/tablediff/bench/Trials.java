package io.tablediff.bench;

import static java.util.Objects.requireNonNull;

import io.tablediff.launcher.run.RunRequest;
import io.tablediff.testkit.DelayProxy;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.tables.Drift;
import io.tablediff.testkit.tables.Findings;
import io.tablediff.testkit.tables.Shape;
import io.tablediff.testkit.tables.Sides;
import io.tablediff.testkit.tables.Site;
import io.tablediff.testkit.tables.SmallTables;
import io.tablediff.testkit.tables.TestTable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Each kind of work on one pair of databases: who takes part, and the target that the product is held to. */
final class Trials {
    static final String PRODUCT = "TableDiff";
    private static final Duration ROUND_TRIP = Duration.ofMillis(20);

    private final Bench options;
    private final Product product;
    private final Sides sides;
    private final int readers = Product.tasks("ChecksumChunks");
    private final Map<TestTable, Standing> identical = new HashMap<>();

    record Result(List<Standing> standings, List<String> targets) {}

    Trials(Bench options, Product product, Sides sides) throws IOException {
        this.options = options;
        this.product = product;
        this.sides = sides;
    }

    Result run(Work work, TestTable table) throws IOException, SQLException {
        return switch (work) {
            case IDENTICAL -> identical(table);
            case SCATTERED -> scattered(table);
            case PERCENT -> againstPeers(table, Drift.PERCENT, 5);
            case ALL -> dense(table, Drift.ALL);
            case EMPTY -> dense(table, Drift.EMPTY);
            case REPAIR -> repair(table, Drift.PERCENT);
            case FILL -> repair(table, Drift.EMPTY);
            case TIMESTAMPS -> incremental(table, ChangeFeed.timestamps(table));
            case HISTORY -> incremental(table, ChangeFeed.history(table));
            case SCALING -> scaling(table);
            case LATENCY -> latency(table);
            case TABLES -> throw new IllegalArgumentException("That work has tables of its own");
        };
    }

    Result smallTables() throws IOException, SQLException {
        SmallTables tables = SmallTables.create(sides, options.tables);
        RunRequest request = request(Product.COMPARE, sides, SmallTables.PATTERN);
        List<Standing> standings = race().product(
                        PRODUCT + ", " + tables.count() + " tables", () -> product.run(request, tables.planted()))
                .run(options.repeats);
        return new Result(
                standings, List.of(Scoreboard.atMost(standings.getFirst().millis() / 1000.0, 60, " s")));
    }

    /** Shows the JIT compilers of NiFi and of this JVM the paths that the chosen work takes. */
    void warmUp(long rows) throws IOException, SQLException {
        try (TestTable table = new TestTable(sides, Shape.ORDERS, "warm_up", rows)) {
            for (Drift drift : List.of(Drift.SCATTERED, Drift.PERCENT, Drift.ALL)) {
                table.plant(drift);
                compare(table);
                Bisection.run(table, readers);
            }
            if (options.work.contains(Work.REPAIR) || options.work.contains(Work.FILL)) {
                for (Drift drift : List.of(Drift.ALL, Drift.EMPTY, Drift.PERCENT)) {
                    table.plant(drift);
                    writing(table, () -> product.run(repairing(table), table.planted()))
                            .run();
                    table.plant(drift);
                    writing(table, () -> BareWrites.run(table, 1)).run();
                }
            }
        }
    }

    private Result identical(TestTable table) throws IOException, SQLException {
        Result result = againstPeers(table, Drift.NONE, 2);
        identical.put(table, result.standings().getFirst());
        return result;
    }

    private Result scattered(TestTable table) throws IOException, SQLException {
        if (!identical.containsKey(table)) {
            table.plant(Drift.NONE);
            identical.put(table, comparing(table).run(options.repeats).getFirst());
        }
        Result result = againstPeers(table, Drift.SCATTERED, 5);
        result.targets()
                .add(Scoreboard.atMost(
                        result.standings().getFirst().over(requireNonNull(identical.get(table))),
                        1.3,
                        "x its time on identical tables"));
        return result;
    }

    /** A peer with a wrong answer still counts as the fastest, so that its fault cannot flatter the product. */
    private Result againstPeers(TestTable table, Drift drift, double target) throws IOException, SQLException {
        table.plant(drift);
        Race race = comparing(table);
        addPrograms(race, table);
        if (options.peers.contains(Peer.BISECTION)) {
            race.peer("reladiff's method over JDBC", () -> Bisection.run(table, readers));
        }
        if (options.peers.contains(Peer.BARE)) {
            race.peer("bare scan", () -> BareReads.scan(table, readers));
        }
        List<Standing> standings = race.run(options.repeats);
        Standing own = standings.getFirst();
        List<String> targets = new ArrayList<>();
        if (table.rows == Shape.FEWEST_ROWS && table.shape == Shape.ORDERS) {
            targets.add(Scoreboard.atMost(own.millis() / 1000.0, 1, " s"));
        }
        standings.stream()
                .skip(1)
                .filter(peer -> !peer.verdict().isEmpty() && !peer.hasFailed())
                .min(Comparator.comparingLong(Standing::millis))
                .ifPresent(fastest ->
                        targets.add(Scoreboard.atLeast(fastest.over(own), target, "x as fast as " + fastest.tool())));
        return new Result(standings, targets);
    }

    private void addPrograms(Race race, TestTable table) {
        Programs programs = new Programs(product.folder(), Duration.ofSeconds(options.limitSeconds));
        Engine engine = sides.target().engine();
        if (engine == Engine.MYSQL || engine == Engine.MARIADB) {
            if (options.peers.contains(Peer.PT_TABLE_SYNC)) {
                race.peer("pt-table-sync", () -> programs.ptTableSync(table, 1000));
            }
            if (options.peers.contains(Peer.PT_TABLE_SYNC_LARGE)) {
                race.peer("pt-table-sync, 50,000-row chunks", () -> programs.ptTableSync(table, 50_000));
            }
        }
        if (engine != Engine.H2 && options.peers.contains(Peer.RELADIFF)) {
            race.peer("reladiff", () -> programs.reladiff(table, readers));
        }
    }

    private Result dense(TestTable table, Drift drift) throws IOException, SQLException {
        table.plant(drift);
        Race race = comparing(table);
        if (!options.peers.contains(Peer.BARE)) {
            return new Result(race.run(options.repeats), List.of());
        }
        List<Standing> standings =
                race.peer("bare stream", () -> BareReads.stream(table, readers)).run(options.repeats);
        return new Result(
                standings,
                List.of(Scoreboard.atMost(standings.getFirst().over(standings.getLast()), 1.5, "x the bare stream")));
    }

    /** The batches are told what to write, so the target is about what repairing adds to comparing. */
    private Result repair(TestTable table, Drift drift) throws IOException, SQLException {
        RunRequest request = repairing(table);
        Race race = race().before(() -> table.plant(drift))
                .after(sample -> mended(table, sample))
                .product(PRODUCT + ", repairing", writing(table, () -> product.run(request, table.planted())))
                .product(PRODUCT + ", comparing only", () -> compare(table));
        if (!options.peers.contains(Peer.BARE)) {
            return new Result(race.run(options.repeats), List.of());
        }
        int writers = Product.tasks("ApplyRowFixes");
        List<Standing> standings = race.peer("bare batches", writing(table, () -> BareWrites.run(table, writers)))
                .run(options.repeats);
        double whole = standings.getFirst().over(standings.getLast());
        return new Result(
                standings,
                List.of(
                        Scoreboard.atMost(
                                whole - standings.get(1).over(standings.getLast()),
                                2,
                                "x the bare batches, beyond comparing"),
                        Scoreboard.decimal(whole) + "x with it"));
    }

    /** The two take no turns, since a change of method discards the mark. */
    private Result incremental(TestTable table, ChangeFeed feed) throws IOException, SQLException {
        try (feed) {
            RunRequest fullRequest = request(Product.REPAIR, sides, table.name);
            RunRequest request =
                    request(Product.REPAIR, sides, table.name, feed.settings().toArray(String[]::new));
            Race.Tool fullRun = writing(table, () -> product.run(fullRequest, table.planted()));
            Race.Tool sync = writing(table, () -> {
                Sample sample = product.run(request, table.planted());
                String coverage =
                        product.results().summary().at("/tables/0/coverage").asText();
                return coverage.equals("incremental") || !sample.verdict().equals(Findings.EXACT)
                        ? sample
                        : sample.with("WRONG: coverage " + coverage);
            });
            Supplier<Race> race = () -> race().before(feed::change).after(sample -> mended(table, sample));
            Standing full = race.get()
                    .product(PRODUCT + ", full run", fullRun)
                    .run(options.repeats)
                    .getFirst();
            // The first run sets the mark.
            feed.change();
            sync.run();
            Standing own = race.get()
                    .product(PRODUCT + ", incremental", sync)
                    .run(options.repeats)
                    .getFirst();
            return new Result(
                    List.of(own, full), List.of(Scoreboard.atLeast(full.over(own), 20, "x as fast as a full run")));
        }
    }

    private static Race.Tool writing(TestTable table, Race.Tool tool) {
        return () -> {
            table.touch();
            return tool.run();
        };
    }

    private static Sample mended(TestTable table, Sample sample) {
        if (table.isAsPlanted()
                || !(sample.verdict().isEmpty() || sample.verdict().equals(Findings.EXACT))) {
            return sample;
        }
        return sample.with(table.sidesAreEqual() ? Findings.EXACT : "WRONG: the tables still differ");
    }

    private Result scaling(TestTable table) throws IOException, SQLException {
        try (TestTable tenth = new TestTable(sides, table.shape, "tenth", table.rows / 10)) {
            table.plant(Drift.NONE);
            tenth.plant(Drift.NONE);
            List<Standing> standings = comparing(table)
                    .product(PRODUCT + ", a tenth of the rows", () -> compare(tenth))
                    .run(options.repeats);
            return new Result(
                    standings,
                    List.of(Scoreboard.atMost(
                            standings.getFirst().over(standings.getLast()), 11, "x the time of a tenth")));
        }
    }

    /** The two take no turns, since each change of URL would cost a run its warm connections. */
    private Result latency(TestTable table) throws IOException, SQLException {
        table.plant(Drift.SCATTERED);
        Standing direct = comparing(table).run(options.repeats).getFirst();
        try (DelayProxy source = DelayProxy.start(sides.source().database(), ROUND_TRIP);
                DelayProxy target = DelayProxy.start(sides.target().database(), ROUND_TRIP)) {
            Sides far = new Sides(
                    new Site(sides.source().database(), source.url()),
                    new Site(sides.target().database(), target.url()));
            RunRequest request = request(Product.COMPARE, far, table.name);
            Standing delayed = race().product(PRODUCT + ", 20 ms away", () -> product.run(request, table.planted()))
                    .run(options.repeats)
                    .getFirst();
            long sent = Stream.of(source, target)
                            .mapToLong(proxy -> proxy.bytesToDatabase() + proxy.bytesFromDatabase())
                            .sum()
                    / (options.repeats + 1);
            return new Result(
                    List.of(delayed, direct),
                    List.of(
                            Scoreboard.atMost(delayed.over(direct), 1.5, "x the time without delay"),
                            Scoreboard.atMost(
                                    100.0 * sent / table.bytes(), 1, "% of one table's bytes, " + sent + " sent")));
        }
    }

    private RunRequest repairing(TestTable table) throws IOException {
        return request(Product.REPAIR, sides, table.name, "Delete From Target=true", "Assume Idle Target=true");
    }

    private Race race() {
        return new Race(product, sides);
    }

    private Race comparing(TestTable table) {
        return race().product(PRODUCT, () -> compare(table));
    }

    private Sample compare(TestTable table) throws IOException {
        return product.run(request(Product.COMPARE, sides, table.name), table.planted());
    }

    private RunRequest request(String template, Sides reached, String tables, String... settings) throws IOException {
        List<String> all = new ArrayList<>(options.settings);
        all.add("Tables=" + tables);
        all.addAll(List.of(settings));
        return Product.request(template, reached, all);
    }
}
