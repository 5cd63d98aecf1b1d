package io.ladle.internal.bench;

import static io.ladle.internal.bench.data.DatabaseKind.MYSQL;
import static io.ladle.internal.bench.data.DatabaseKind.POSTGRES;
import static io.ladle.internal.bench.peer.OutputKind.CSV;
import static io.ladle.internal.bench.peer.OutputKind.ORC;
import static io.ladle.internal.bench.peer.OutputKind.PARQUET;
import static io.ladle.internal.bench.result.Goal.ahead;
import static io.ladle.internal.bench.result.Goal.memoryAtMost;
import static io.ladle.internal.bench.result.Goal.memoryUnder;
import static io.ladle.internal.bench.result.Goal.shareUnder;
import static io.ladle.internal.bench.result.Goal.timeAtMost;

import io.ladle.internal.bench.Case.Entry;
import io.ladle.internal.bench.data.DatabaseKind;
import io.ladle.internal.bench.data.GeneratedTable;
import io.ladle.internal.bench.data.Shape;
import io.ladle.internal.bench.data.Warehouse;
import io.ladle.internal.bench.peer.Adbc;
import io.ladle.internal.bench.peer.ConnectorX;
import io.ladle.internal.bench.peer.Hadoop;
import io.ladle.internal.bench.peer.LadlePeer;
import io.ladle.internal.bench.peer.Mydumper;
import io.ladle.internal.bench.peer.NativeClients;
import io.ladle.internal.bench.peer.OutputKind;
import io.ladle.internal.bench.peer.Pgcopydb;
import io.ladle.internal.bench.peer.Spark;
import io.ladle.internal.bench.peer.SqoopPeer;
import io.ladle.internal.bench.peer.Trial;
import io.ladle.internal.bench.process.Tools;
import io.ladle.internal.bench.result.Goal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Every case, with its peers and targets. Listing them installs and starts nothing. */
final class Cases {

  private static final String NATIVE = "native";
  private static final String LADLE = "ladle";
  private static final String CREATING = "ladle-create";
  private static final String INFERRING = "ladle-infer";
  private static final String WITH_PARQUET = "ladle-parquet";
  private static final String SQOOP = "sqoop";
  private static final String SQOOP_DIRECT = "sqoop-direct";
  private static final String SPARK = "spark";
  private static final String HADOOP = "hadoop";
  private static final String CONNECTORX = "connectorx";
  private static final String PGCOPYDB = "pgcopydb";
  private static final int PEAK_MEGABYTES = 300;

  private final long rows;
  private final LadlePeer ladle;

  private final NativeClients clients;
  private final SqoopPeer sqoop;
  private final Spark spark;
  private final Hadoop hadoop;
  private final ConnectorX connectorX;
  private final Adbc adbc;
  private final Mydumper mydumper;
  private final Pgcopydb pgcopydb;

  /** The rows are lineitem's. The other tables' sizes follow from them. */
  Cases(long rows, LadlePeer ladle, Warehouse warehouse, Tools tools) {
    this.rows = rows;
    this.ladle = ladle;

    clients = new NativeClients(warehouse);
    sqoop = new SqoopPeer(warehouse, tools);
    spark = new Spark(warehouse, tools);
    hadoop = new Hadoop(warehouse, tools);
    connectorX = new ConnectorX(warehouse, tools);
    adbc = new Adbc(warehouse, tools);
    mydumper = new Mydumper(warehouse, tools);
    pgcopydb = new Pgcopydb(warehouse, tools);
  }

  List<Case> all() {
    List<Case> cases = new ArrayList<>();
    GeneratedTable lineitem = GeneratedTable.of(Shape.LINEITEM, rows);
    cases.add(toCsv(POSTGRES, lineitem, 1.15));
    cases.add(toParquet(POSTGRES, lineitem, 1.25));
    cases.add(toOrc(POSTGRES, lineitem));
    cases.add(toIceberg(lineitem));
    cases.add(toCsv(MYSQL, lineitem, 1.15));
    cases.add(toParquet(MYSQL, lineitem, 1.15));
    cases.add(toOrc(MYSQL, lineitem));
    cases.add(load(POSTGRES, lineitem, 1.2, 0.9));
    cases.add(load(MYSQL, lineitem, 1.5, 1.5));
    cases.add(copy(lineitem));
    cases.add(mirror(lineitem));
    GeneratedTable notes = GeneratedTable.of(Shape.NOTES, rows / 5);
    cases.add(toCsv(POSTGRES, notes, 1.3));
    cases.add(toParquet(POSTGRES, notes, 1.3));
    cases.add(tenRows());
    cases.add(manyTables());
    cases.add(planning(POSTGRES));
    cases.add(planning(MYSQL));
    cases.add(scaling("read", "PostgreSQL → Parquet", t -> ladle.read(POSTGRES, t, PARQUET)));
    cases.add(scaling("load", "CSV → PostgreSQL", t -> ladle.load(POSTGRES, t, CSV)));
    return cases;
  }

  /** Ladle and the tools that its targets name, between which the margins are narrow. */
  static boolean runsInEveryRound(Case benchCase, Entry entry) {
    return entry.peer().startsWith(LADLE)
        || benchCase.targets().stream().anyMatch(it -> it.peers().contains(entry.peer()));
  }

  private Case toCsv(DatabaseKind engine, GeneratedTable table, double ofNative) {
    List<Entry> peers = new ArrayList<>();
    if (engine == MYSQL) {
      peers.add(new Entry("mydumper", "mydumper", mydumper.read(table)));
    }
    peers.add(new Entry(SQOOP_DIRECT, "Sqoop --direct", sqoop.readDirect(engine, table)));
    peers.add(new Entry(HADOOP, "DataDrivenDBInputFormat", hadoop.read(engine, table)));
    return read(engine, table, CSV, peers, List.of(timeAtMost(LADLE, ofNative, NATIVE)));
  }

  private Case toParquet(DatabaseKind engine, GeneratedTable table, double ofNative) {
    List<Entry> peers = new ArrayList<>();
    if (engine == POSTGRES) {
      peers.add(new Entry("adbc", "ADBC", adbc.read(table)));
    }
    peers.add(new Entry(CONNECTORX, "ConnectorX", connectorX.read(engine, table)));
    List<Goal> targets = new ArrayList<>(List.of(timeAtMost(LADLE, ofNative, NATIVE)));
    if (table.shape().equals(Shape.NOTES)) {
      targets.add(ahead(LADLE, CONNECTORX));
    }
    return read(engine, table, PARQUET, peers, targets);
  }

  private Case toOrc(DatabaseKind engine, GeneratedTable table) {
    return new Case(
        id(table, engine.id() + "-" + ORC.id()),
        title(engine.title() + " → " + ORC.title(), table),
        spark.converting(ladle.read(engine, tiny(table), ORC)),
        List.of(
            new Entry(NATIVE, client(engine), clients.read(engine, table)),
            new Entry(LADLE, "Ladle", spark.converting(ladle.read(engine, table, ORC))),
            new Entry(SPARK, "Spark", spark.converting(spark.read(engine, table, ORC)))),
        List.of(timeAtMost(LADLE, 1.6, NATIVE), memoryUnder(LADLE, PEAK_MEGABYTES)));
  }

  private Case toIceberg(GeneratedTable table) {
    return new Case(
        id(table, "postgres-iceberg"),
        title("PostgreSQL → Iceberg", table),
        ladle.toIceberg(tiny(table)),
        List.of(
            new Entry(WITH_PARQUET, "Ladle, to Parquet", ladle.read(POSTGRES, table, PARQUET)),
            new Entry(LADLE, "Ladle", ladle.toIceberg(table)),
            new Entry(SPARK, "Spark", spark.toIceberg(table))),
        List.of(
            timeAtMost(LADLE, 1.2, WITH_PARQUET),
            timeAtMost(LADLE, 0.4, SPARK),
            memoryUnder(LADLE, 400)));
  }

  private Case read(
      DatabaseKind engine,
      GeneratedTable table,
      OutputKind format,
      List<Entry> ownPeers,
      List<Goal> ownTargets) {
    List<Entry> entries = new ArrayList<>();
    entries.add(new Entry(NATIVE, client(engine), clients.read(engine, table)));
    entries.add(new Entry(LADLE, "Ladle", ladle.read(engine, table, format)));
    entries.addAll(ownPeers);
    entries.add(new Entry(SQOOP, "Sqoop", sqoop.read(engine, table, format)));
    entries.add(new Entry(SPARK, "Spark", spark.read(engine, table, format)));
    List<Goal> targets = new ArrayList<>(ownTargets);
    targets.add(memoryUnder(LADLE, PEAK_MEGABYTES));
    return new Case(
        id(table, engine.id() + "-" + format.id()),
        title(engine.title() + " → " + format.title(), table),
        ladle.read(engine, tiny(table), format),
        entries,
        targets);
  }

  private Case load(DatabaseKind engine, GeneratedTable table, double existing, double created) {
    List<Entry> entries = new ArrayList<>();
    List<Goal> targets = new ArrayList<>();
    entries.add(new Entry(NATIVE, client(engine), clients.load(engine, table)));
    entries.add(new Entry(LADLE, "Ladle", ladle.load(engine, table, CSV)));
    targets.add(timeAtMost(LADLE, existing, NATIVE));
    entries.add(new Entry(CREATING, "Ladle, new table", ladle.create(engine, table, false)));
    targets.add(timeAtMost(CREATING, created, NATIVE));
    if (engine == POSTGRES) {
      entries.add(new Entry(INFERRING, "Ladle, inferred types", ladle.create(engine, table, true)));
      targets.add(timeAtMost(INFERRING, 1.25, CREATING));
      entries.add(
          new Entry(WITH_PARQUET, "Ladle, from Parquet", ladle.load(engine, table, PARQUET)));
      targets.add(timeAtMost(WITH_PARQUET, existing, NATIVE));
    }
    targets.add(memoryUnder(LADLE, PEAK_MEGABYTES));
    entries.add(new Entry(SQOOP_DIRECT, "Sqoop --direct", sqoop.loadDirect(engine, table)));
    entries.add(new Entry(SQOOP, "Sqoop", sqoop.load(engine, table)));
    entries.add(new Entry(SPARK, "Spark", spark.load(engine, table)));
    return new Case(
        id(table, "csv-" + engine.id()),
        title("CSV → " + engine.title(), table),
        ladle.load(engine, tiny(table), CSV),
        entries,
        targets);
  }

  private Case copy(GeneratedTable table) {
    return new Case(
        id(table, "postgres-postgres"),
        title("PostgreSQL → new PostgreSQL table", table),
        ladle.copy(tiny(table)),
        List.of(
            new Entry(PGCOPYDB, "pgcopydb", pgcopydb.copy(table)),
            new Entry(LADLE, "Ladle", ladle.copy(table)),
            new Entry(NATIVE, "psql pipes", clients.copy(table)),
            new Entry(SPARK, "Spark", spark.copy(table))),
        List.of(timeAtMost(LADLE, 1, PGCOPYDB), memoryUnder(LADLE, PEAK_MEGABYTES)));
  }

  private Case mirror(GeneratedTable table) {
    return new Case(
        id(table, "postgres-mirror"),
        title("PostgreSQL → mirror, 0.1% changed", table),
        ladle.mirror(tiny(table), true),
        List.of(
            new Entry(LADLE, "Ladle, full copy", ladle.copy(table)),
            new Entry("ladle-log", "Ladle, from the log", ladle.mirror(table, true)),
            new Entry("ladle-cursor", "Ladle, with a cursor", ladle.mirror(table, false))),
        List.of(timeAtMost("ladle-log", 0.15, LADLE), timeAtMost("ladle-cursor", 0.4, LADLE)));
  }

  private Case tenRows() {
    GeneratedTable table = GeneratedTable.of(Shape.LINEITEM, 10);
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
        List.of(timeAtMost(LADLE, 0.45, SQOOP)));
  }

  /** No two tables hold the same rows, so one that lands in another's folder is caught. */
  private Case manyTables() {
    List<GeneratedTable> tables =
        IntStream.range(0, 100)
            .mapToObj(
                n ->
                    new GeneratedTable(
                        "small_" + n, Shape.LINEITEM, n * 1000L + 1, n * 1000L + 1000))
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
  private Case planning(DatabaseKind engine) {
    GeneratedTable table = GeneratedTable.of(Shape.LINEITEM, rows);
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

  private Case scaling(String id, String title, Function<GeneratedTable, Trial.Setup> job) {
    GeneratedTable small = GeneratedTable.of(Shape.LINEITEM, rows / 5);
    GeneratedTable large = GeneratedTable.of(Shape.LINEITEM, small.rows() * 10);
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

  private static GeneratedTable tiny(GeneratedTable table) {
    return GeneratedTable.of(table.shape(), 10);
  }

  private static String id(GeneratedTable table, String move) {
    return table.shape().name() + "-" + move;
  }

  private static String title(String move, GeneratedTable table) {
    return move + ", " + count(table) + " of " + table.shape().name();
  }

  private static String count(GeneratedTable table) {
    return String.format(Locale.ROOT, "%,d rows", table.rows());
  }

  private static String client(DatabaseKind engine) {
    return engine == POSTGRES ? "psql" : "mysql";
  }
}
