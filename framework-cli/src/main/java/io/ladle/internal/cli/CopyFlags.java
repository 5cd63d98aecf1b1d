package io.ladle.internal.cli;

import io.ladle.api.InvalidJobException;
import io.ladle.api.plugin.Installed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code copy} that are a job's keys. */
final class CopyFlags {
  private static final String EACH = "${table}";
  private static final String DATABASE = "which starts with jdbc:, postgres://, mysql:// or @";

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "The source's table, and the target's unless --to-table is given.")
  private @Nullable String table;

  @Option(names = "--to-table", paramLabel = "NAME", description = "The target's table.")
  private @Nullable String toTable;

  @Option(
      names = "--tables",
      paramLabel = "PATTERN",
      split = ",",
      description = "Many tables, by name or by a pattern such as '*'.")
  private List<String> tables = new ArrayList<>();

  @Option(names = "--query", paramLabel = "SQL", description = "A SELECT, in place of a table.")
  private @Nullable String query;

  @Option(names = "--where", paramLabel = "SQL", description = "A condition for the rows to read.")
  private @Nullable String where;

  @Option(names = "--columns", paramLabel = "NAME", split = ",", description = "Those to read.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "What becomes of the target's data: append, overwrite or mirror; in a table also upsert or update, and in a folder merge.")
  private @Nullable String mode;

  @Option(
      names = "--create",
      paramLabel = "HOW",
      description =
          "full gives a new table its source's defaults, identities, indexes, keys and comments; false makes no table.")
  private @Nullable String create;

  @Option(
      names = "--key",
      paramLabel = "NAME",
      split = ",",
      description = "The columns by which rows are matched, and a new table's primary key.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "The format of a path whose name shows none, such as csv, jsonl or parquet.")
  private @Nullable String format;

  @Option(
      names = "--incremental",
      paramLabel = "COLUMN",
      description =
          "Copy only the rows in which it, or A,B in turn, is higher than at the last run. From a path, \"files\" copies the new files.")
  private @Nullable String incremental;

  @Option(
      names = "--log",
      description = "With --mode mirror: copy only the rows that the database's log names.")
  private boolean log;

  @Option(names = "--tasks", paramLabel = "N", description = "The number of splits.")
  private @Nullable Integer tasks;

  @Option(
      names = "--source",
      paramLabel = "KEY=VALUE",
      description = "Any other key of the source, such as dateFormat=d/M/yyyy or types.zip=string.")
  private Map<String, String> sourceKeys = new LinkedHashMap<>();

  @Option(names = "--sink", paramLabel = "KEY=VALUE", description = "Any other key of the sink.")
  private Map<String, String> sinkKeys = new LinkedHashMap<>();

  /** The flag that names the target's table. */
  String sinkTableFlag() {
    return toTable == null ? "--table" : "--to-table";
  }

  boolean isIncremental() {
    return incremental != null || log;
  }

  /** Whether it is an incremental copy that has not been told what to do with earlier rows. */
  boolean growsUntold() {
    return incremental != null && mode == null && !sinkKeys.containsKey("mode");
  }

  /** The job, as its file would hold it. */
  Map<String, Object> job(Place from, Place to, Supplier<Installed> extensions) {
    check(from, to);
    boolean formatsSource =
        !from.isDatabase()
            && (to.isDatabase()
                || (format != null
                    && showsFormat(to, extensions.get())
                    && !showsFormat(from, extensions.get())));
    Map<String, Object> source = source(from, to);
    Map<String, Object> sink = to.isDatabase() ? table(from, to) : files(to);
    put(formatsSource ? source : sink, "format", format);
    put(sink, "key", key);
    sourceKeys.forEach((name, value) -> lay(source, name, value));
    sinkKeys.forEach((name, value) -> lay(sink, name, value));
    Map<String, Object> job = new LinkedHashMap<>();
    job.put("source", source);
    job.put("sink", sink);
    put(job, "tasks", tasks);
    return job;
  }

  private void check(Place from, Place to) {
    refuse(log && !from.isDatabase(), "--log", "needs a database as FROM, " + DATABASE);
    refuse(log && incremental != null, "--log", "does not go with --incremental");
    refuse(log && mode == null && !sinkKeys.containsKey("mode"), "--log", "needs --mode mirror");
    refuse(
        !from.isDatabase() && (query != null || where != null),
        query != null ? "--query" : "--where",
        "needs a database as FROM, " + DATABASE);
    refuse(
        !from.isDatabase() && incremental != null && !incremental.equals("files"),
        "--incremental",
        "a column needs a database as FROM; for only the new files, give --incremental files");
    refuse(
        from.isDatabase() && table == null && query == null && tables.isEmpty(),
        "--table",
        "say what to read, with --table, --tables or --query; ladle tables JOB.json lists the tables");
    refuse(table != null && !tables.isEmpty(), "--tables", "give this or --table, not both");
    refuse(
        format != null && from.isDatabase() && to.isDatabase(),
        "--format",
        "is for files, and FROM and TO are databases");
    refuse(create != null && !to.isDatabase(), "--create", "needs a database as TO, " + DATABASE);
    refuse(
        toTable != null && !to.isDatabase(), "--to-table", "needs a database as TO, " + DATABASE);
    refuse(
        table != null && !from.isDatabase() && !to.isDatabase(),
        "--table",
        "needs a database, " + DATABASE);
    refuse(
        to.isDatabase() && table == null && toTable == null && tables.isEmpty(),
        "--table",
        "name the table to load; it is made if it is absent");
    refuse(
        !tables.isEmpty() && toTable != null && !toTable.contains(EACH),
        "--to-table",
        "must name each of many tables, as in 'staging.${table}'");
    refuse(
        !tables.isEmpty()
            && !to.isDatabase()
            && !to.text().contains(EACH)
            && (to.text().equals("-") || namesFile(to.text())),
        "--tables",
        "many tables cannot share one file; give a folder as TO, or a name such as 'out/${table}.csv'");
  }

  private static void refuse(boolean wrong, String flag, String message) {
    if (wrong) {
      throw new InvalidJobException(flag, message);
    }
  }

  private Map<String, Object> source(Place from, Place to) {
    Map<String, Object> source = from.keys();
    // Beside a query, --table can only mean the target's.
    if (from.isDatabase() && (query == null || toTable != null || !to.isDatabase())) {
      put(source, "table", table);
    }
    put(source, "tables", tables);
    put(source, "query", query);
    put(source, "where", where);
    put(source, "columns", columns);
    put(
        source,
        "incremental",
        incremental != null && incremental.contains(",")
            ? List.of(incremental.split(" *, *"))
            : incremental);
    if (!from.isDatabase() && incremental != null) {
      source.put("incremental", true);
    }
    put(source, "incremental", log ? Map.of("log", true) : null);
    put(source, "types", from.isDatabase() ? null : "infer");
    return source;
  }

  private Map<String, Object> table(Place from, Place to) {
    Map<String, Object> sink = to.keys();
    put(sink, "table", toTable != null ? toTable : table != null ? table : EACH);
    put(sink, "mode", mode != null ? mode : incremental != null ? "append" : "create");
    put(sink, "create", "update".equalsIgnoreCase(mode) ? null : true);
    put(sink, "create", create);
    put(sink, "plainNames", from.isDatabase() ? null : true);
    return sink;
  }

  private Map<String, Object> files(Place to) {
    String path =
        tables.isEmpty() || to.text().contains(EACH)
            ? to.text()
            : to.text().replaceFirst("/*$", "/") + EACH;
    Map<String, Object> sink = new Place(path).keys();
    put(sink, "single", namesFile(path) ? true : null);
    put(sink, "mode", mode);
    return sink;
  }

  /** Whether a path ends in an extension, and is not a folder already. */
  private static boolean namesFile(String path) {
    return path.matches("(?s).*[^/.]\\.[a-zA-Z][a-zA-Z0-9]*") && !Files.isDirectory(Path.of(path));
  }

  /** A codec's extension may follow the format's. */
  private static boolean showsFormat(Place place, Installed extensions) {
    String name = place.text().toLowerCase(Locale.ROOT);
    return extensions
        .formatOf(name)
        .or(() -> extensions.formatOf(name.replaceFirst("\\.\\w+$", "")))
        .isPresent();
  }

  private static void put(Map<String, Object> keys, String name, @Nullable Object value) {
    if (value != null && !value.equals(List.of())) {
      keys.put(name, value);
    }
  }

  /** Sets a key, or with {@code group.key} one in an object. */
  private static void lay(Map<String, Object> keys, String name, String value) {
    String[] path = name.split("\\.", 2);
    if (path.length == 1) {
      keys.put(name, value);
      return;
    }
    Map<Object, Object> group = new LinkedHashMap<>();
    Object earlier = keys.get(path[0]);
    if (earlier instanceof Map<?, ?> members) {
      group.putAll(members);
    } else if (earlier != null) {
      // A word in place of an object stands for this key of it.
      group.put(Map.of("types", "*", "tables", "include").getOrDefault(path[0], "column"), earlier);
    }
    group.put(path[1], value);
    keys.put(path[0], group);
  }
}
