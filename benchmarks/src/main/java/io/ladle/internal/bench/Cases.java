package io.ladle.internal.bench;

import static io.ladle.internal.bench.data.Engine.MYSQL;
import static io.ladle.internal.bench.data.Engine.POSTGRES;
import static io.ladle.internal.bench.peer.Format.CSV;
import static io.ladle.internal.bench.peer.Format.PARQUET;
import static io.ladle.internal.bench.result.Target.ahead;
import static io.ladle.internal.bench.result.Target.filesNoLarger;
import static io.ladle.internal.bench.result.Target.finishes;
import static io.ladle.internal.bench.result.Target.memoryAtMost;
import static io.ladle.internal.bench.result.Target.memoryUnder;
import static io.ladle.internal.bench.result.Target.shareUnder;
import static io.ladle.internal.bench.result.Target.speedAtLeast;
import static io.ladle.internal.bench.result.Target.timeAtMost;

import io.ladle.internal.bench.Case.Entry;
import io.ladle.internal.bench.data.Engine;
import io.ladle.internal.bench.data.Shape;
import io.ladle.internal.bench.data.Table;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.peer.ConnectorX;
import io.ladle.internal.bench.peer.Format;
import io.ladle.internal.bench.peer.Hadoop;
import io.ladle.internal.bench.peer.Ladle;
import io.ladle.internal.bench.peer.NativeClients;
import io.ladle.internal.bench.peer.Spark;
import io.ladle.internal.bench.peer.Sqoop;
import io.ladle.internal.bench.peer.Trial;
import io.ladle.internal.bench.process.Tools;
import io.ladle.internal.bench.result.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Every case, with its peers and targets. Listing them installs and starts nothing. */
final class Cases {

  private static final String NATIVE = "native";
  private static final String LADLE = "ladle";
  private static final String LADLE_DIRECT = "ladle-direct";
  private static final String SMALL_HEAP = "ladle-256m";
  private static final String SQOOP = "sqoop";
  private static final String SQOOP_DIRECT = "sqoop-direct";
  private static final String SPARK = "spark";
  private static final String HADOOP = "hadoop";
  private static final String CONNECTORX = "connectorx";
  private static final int PEAK_MEGABYTES = 400;

  private final long rows;
  private final Ladle ladle;
  private final Ladle smallHeap;
  private final NativeClients clients;
  private final Sqoop sqoop;
  private final Spark spark;
  private final Hadoop hadoop;
  private final ConnectorX connectorX;

  /** The rows are lineitem's. The other tables' sizes follow from them. */
  Cases(long rows, Ladle ladle, Warehouse warehouse, Tools tools) {
    this.rows = rows;
    this.ladle = ladle;
    smallHeap = ladle.withHeap(256);
    clients = new NativeClients(warehouse);
    sqoop = new Sqoop(warehouse, tools);
    spark = new Spark(warehouse, tools);
    hadoop = new Hadoop(warehouse, tools);
    connectorX = new ConnectorX(warehouse, tools);
  }

  List<Case> all() {
    List<Case> cases = new ArrayList<>();
    for (Table table : List.of(Table.of(Shape.LINEITEM, rows), Table.of(Shape.NOTES, rows / 5))) {
      cases.add(toCsv(POSTGRES, table, 1.4, 2.3));
      cases.add(toParquet(POSTGRES, table, 2.0, 2.5, speedAtLeast(LADLE, 2.5, SQOOP)));
      cases.add(toCsv(MYSQL, table, 1.6, 2));
      cases.add(toParquet(MYSQL, table, 2.3, 1.8));
      cases.add(load(POSTGRES, table, 1.6, 1.0, 3));
      cases.add(load(MYSQL, table, 2.2, 1.15, 1.5));
      cases.add(copy(table));
    }
    cases.add(tenRows());
    cases.add(manyTables());
    cases.add(planning(POSTGRES));
    cases.add(planning(MYSQL));
    cases.add(scaling("read", "PostgreSQL → Parquet", t -> ladle.read(POSTGRES, t, PARQUET)));
    cases.add(scaling("load", "CSV → PostgreSQL", t -> ladle.load(POSTGRES, t, "atomic")));
    return cases;
  }

  /** Ladle with its defaults and the native clients, between which the margins are narrow. */
  static boolean runsInEveryRound(Entry entry) {
    String peer = entry.peer();
    return peer.equals(NATIVE) || (peer.startsWith(LADLE) && !peer.equals(SMALL_HEAP));
  }

  private Case toCsv(Engine engine, Table table, double ofNative, double overSqoop) {
    return read(
        engine,
        table,
        CSV,
        List.of(
            new Entry(SQOOP_DIRECT, "Sqoop --direct", sqoop.readDirect(engine, table)),
            new Entry(HADOOP, "DataDrivenDBInputFormat", hadoop.read(engine, table))),
        List.of(
            timeAtMost(LADLE, ofNative, NATIVE),
            speedAtLeast(LADLE, overSqoop, SQOOP),
            ahead(LADLE, SQOOP_DIRECT)));
  }

  private Case toParquet(
      Engine engine, Table table, double ofNative, double overSpark, Target... more) {
    List<Target> targets = new ArrayList<>();
    targets.add(timeAtMost(LADLE, ofNative, NATIVE));
    targets.add(speedAtLeast(LADLE, overSpark, SPARK));
    targets.addAll(List.of(more));
    targets.add(ahead(LADLE, CONNECTORX));
    targets.add(filesNoLarger(LADLE, SPARK));
    Entry entry = new Entry(CONNECTORX, "ConnectorX", connectorX.read(engine, table));
    return read(engine, table, PARQUET, List.of(entry), targets);
  }

  private Case read(
      Engine engine, Table table, Format format, List<Entry> ownPeers, List<Target> ownTargets) {
    List<Entry> entries = new ArrayList<>();
    entries.add(new Entry(NATIVE, client(engine) + " (text)", clients.read(engine, table)));
    entries.add(new Entry(LADLE, "Ladle", ladle.read(engine, table, format)));
    entries.add(new Entry(SMALL_HEAP, "Ladle, 256 MB heap", smallHeap.read(engine, table, format)));
    entries.addAll(ownPeers);
    entries.add(new Entry(SQOOP, "Sqoop", sqoop.read(engine, table, format)));
    entries.add(new Entry(SPARK, "Spark", spark.read(engine, table, format)));
    List<Target> targets = new ArrayList<>(ownTargets);
    targets.add(memoryUnder(LADLE, PEAK_MEGABYTES));
    targets.add(finishes(SMALL_HEAP));
    return new Case(
        id(table, engine.id() + "-" + format.id()),
        title(engine.title() + " → " + format.title(), table),
        ladle.read(engine, tiny(table), format),
        entries,
        targets);
  }

  private Case load(Engine engine, Table table, double atomic, double direct, double overSqoop) {
    List<Entry> entries = new ArrayList<>();
    entries.add(new Entry(NATIVE, client(engine), clients.load(engine, table)));
    entries.add(new Entry(LADLE, "Ladle, atomic", ladle.load(engine, table, "atomic")));
    entries.add(new Entry(LADLE_DIRECT, "Ladle, direct", ladle.load(engine, table, "direct")));
    entries.add(
        new Entry(SMALL_HEAP, "Ladle, 256 MB heap", smallHeap.load(engine, table, "atomic")));
    // Sqoop always hands mysqlimport Latin-1, which ruins the text of notes.
    if (engine != MYSQL || !table.shape().equals(Shape.NOTES)) {
      entries.add(new Entry(SQOOP_DIRECT, "Sqoop --direct", sqoop.loadDirect(engine, table)));
    }
    entries.add(new Entry(SQOOP, "Sqoop", sqoop.load(engine, table)));
    entries.add(new Entry(SPARK, "Spark", spark.load(engine, table)));
    return new Case(
        id(table, "csv-" + engine.id()),
        title("CSV → " + engine.title(), table),
        ladle.load(engine, tiny(table), "atomic"),
        entries,
        List.of(
            timeAtMost(LADLE, atomic, NATIVE),
            timeAtMost(LADLE_DIRECT, direct, NATIVE),
            speedAtLeast(LADLE, overSqoop, SQOOP),
            memoryUnder(LADLE, PEAK_MEGABYTES),
            memoryUnder(LADLE_DIRECT, PEAK_MEGABYTES),
            finishes(SMALL_HEAP)));
  }

  private Case copy(Table table) {
    return new Case(
        id(table, "postgres-postgres"),
        title("PostgreSQL → PostgreSQL", table),
        ladle.copy(tiny(table), "atomic"),
        List.of(
            new Entry(NATIVE, "psql pipes", clients.copy(table)),
            new Entry(LADLE, "Ladle, atomic", ladle.copy(table, "atomic")),
            new Entry(LADLE_DIRECT, "Ladle, direct", ladle.copy(table, "direct")),
            new Entry(SPARK, "Spark", spark.copy(table))),
        List.of(
            timeAtMost(LADLE_DIRECT, 1.2, NATIVE),
            speedAtLeast(LADLE_DIRECT, 3, SPARK),
            memoryUnder(LADLE, PEAK_MEGABYTES),
            memoryUnder(LADLE_DIRECT, PEAK_MEGABYTES)));
  }

  private Case tenRows() {
    Table table = Table.of(Shape.LINEITEM, 10);
    Trial.Setup job = ladle.read(POSTGRES, table, CSV);
    return new Case(
        "ten-rows",
        title("PostgreSQL → CSV", table),
        job,
        List.of(
            new Entry(LADLE, "Ladle", job),
            new Entry(NATIVE, "psql", clients.read(POSTGRES, table)),
            new Entry(CONNECTORX, "ConnectorX (Parquet)", connectorX.read(POSTGRES, table)),
            new Entry(SQOOP_DIRECT, "Sqoop --direct", sqoop.readDirect(POSTGRES, table)),
            new Entry(HADOOP, "DataDrivenDBInputFormat", hadoop.read(POSTGRES, table)),
            new Entry(SQOOP, "Sqoop", sqoop.read(POSTGRES, table, CSV)),
            new Entry(SPARK, "Spark", spark.read(POSTGRES, table, CSV))),
        List.of(timeAtMost(LADLE, 0.5, SQOOP), ahead(LADLE, HADOOP)));
  }

  /** No two tables hold the same rows, so one that lands in another's folder is caught. */
  private Case manyTables() {
    List<Table> tables =
        IntStream.range(0, 100)
            .mapToObj(n -> new Table("small_" + n, Shape.LINEITEM, n * 1000L + 1, n * 1000L + 1000))
            .toList();
    Trial.Setup one = ladle.read(POSTGRES, tables.get(0), PARQUET);
    return new Case(
        "many-tables",
        "PostgreSQL → Parquet, tables of 1,000 rows",
        one,
        List.of(
            new Entry("ladle-one", "Ladle, 1 table", one),
            new Entry(LADLE, "Ladle, 100 tables", ladle.readAll("small_*", tables, PARQUET))),
        List.of(timeAtMost(LADLE, 5, "ladle-one")));
  }

  /** Against the job to CSV, which is the quickest. */
  private Case planning(Engine engine) {
    Table table = Table.of(Shape.LINEITEM, rows);
    return new Case(
        "planning-" + engine.id(),
        title("Planning " + engine.title() + " → CSV", table),
        ladle.read(engine, tiny(table), CSV),
        List.of(
            new Entry(LADLE, "ladle run", ladle.read(engine, table, CSV)),
            new Entry("ladle-plan", "ladle plan", ladle.plan(engine, table, CSV)),
            new Entry("ladle-start", "ladle plugins", ladle.start())),
        List.of(shareUnder("ladle-plan", "ladle-start", 0.1, LADLE)));
  }

  private Case scaling(String id, String title, Function<Table, Trial.Setup> job) {
    Table small = Table.of(Shape.LINEITEM, rows * 2 / 5);
    Table large = Table.of(Shape.LINEITEM, small.rows() * 10);
    return new Case(
        "scaling-" + id,
        title + ", ten times the rows",
        job.apply(tiny(small)),
        List.of(
            new Entry("ladle-tenth", "Ladle, " + count(small), job.apply(small)),
            new Entry(LADLE, "Ladle, " + count(large), job.apply(large))),
        List.of(
            timeAtMost(LADLE, 11, "ladle-tenth"),
            memoryAtMost(LADLE, 1.2, "ladle-tenth"),
            memoryUnder(LADLE, PEAK_MEGABYTES)));
  }

  private static Table tiny(Table table) {
    return Table.of(table.shape(), 10);
  }

  private static String id(Table table, String move) {
    return table.shape().name() + "-" + move;
  }

  private static String title(String move, Table table) {
    return move + ", " + count(table) + " of " + table.shape().name();
  }

  private static String count(Table table) {
    return String.format(Locale.ROOT, "%,d rows", table.rows());
  }

  private static String client(Engine engine) {
    return engine == POSTGRES ? "psql" : "mysql";
  }
}
