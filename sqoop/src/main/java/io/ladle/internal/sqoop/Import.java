package io.ladle.internal.sqoop;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.job.JobReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tool {@code import}, for one table or query. */
final class Import {
  private static final String TOOL = "tool.ImportTool";
  private static final String ZERO_DATES = "zeroDatesAsNull";
  private static final String CONDITIONS = "$CONDITIONS";

  private final Session session;
  private final Arguments arguments;
  private final Account account;
  private final Optional<Path> state;
  private final Map<String, Object> source;
  private final List<String> conditions = new ArrayList<>();
  private Optional<String> lastValue = Optional.empty();
  private boolean nothingNew;

  /**
   * An import.
   *
   * @param state for a saved job, where its position is kept
   */
  Import(Session session, Arguments arguments, Account account, Optional<Path> state) {
    this.session = session;
    this.arguments = arguments;
    this.account = account;
    this.state = state;
    source = account.jdbc();
  }

  /** The job. It asks the database about what the flags leave open. */
  Map<String, Object> job() throws IOException {
    choose();
    Schema all = describe(source);
    arguments
        .names("columns")
        .filter(names -> arguments.has("table"))
        .ifPresent(names -> source.put("columns", names));
    split(all);
    Map<String, Object> more = new LinkedHashMap<>();
    if (arguments.has("incremental")) {
      increment(all, more);
    }
    if (!conditions.isEmpty()) {
      source.put(
          "where",
          conditions.size() == 1
              ? conditions.get(0)
              : conditions.stream().collect(Collectors.joining("\n) AND (", "(", "\n)")));
    }
    Map<String, String> types = Names.mappedTypes(arguments);
    if (!types.isEmpty()) {
      source.put("types", types);
    }
    Schema chosen =
        source.containsKey("columns") || !types.isEmpty()
            ? describe(Maps.filterKeys(source, key -> !key.equals("incremental")))
            : all;
    ImportTarget target =
        HiveFlags.nameATable(arguments)
            ? new ImportTable(session, arguments, account, chosen)
            : new ImportFiles(arguments, account, chosen);
    List<Object> transforms = new ArrayList<>(target.transforms());
    if (source.containsKey("incremental")) {
      castCheckColumn(all, types).ifPresent(cast -> transforms.add(0, cast));
    }
    if (!transforms.isEmpty()) {
      more.put("transforms", transforms);
    }
    more.put("tasks", account.mappers());
    return account.job(source, target.sink(), more);
  }

  /** A position cannot follow a string, so the check column becomes one only after it is read. */
  private Optional<Object> castCheckColumn(Schema all, Map<String, String> types) {
    Optional<Column> check = Names.find(all, arguments.require("check-column"));
    boolean mapped =
        types
            .entrySet()
            .removeIf(
                type ->
                    type.getValue().equals("string")
                        && Names.find(all, type.getKey()).equals(check));
    return check
        .filter(column -> mapped)
        .map(column -> ImmutableMap.of("type", "cast", "columns", Map.of(column.name(), "string")));
  }

  private void choose() {
    arguments.atMostOne("table", "query");
    if (arguments.has("query")) {
      if (!arguments.require("query").contains(CONDITIONS)) {
        throw new InvalidJobException(
            "--query",
            "must hold "
                + CONDITIONS
                + " in its WHERE clause; in double quotes, write \\"
                + CONDITIONS);
      }
      source.put("query", query("1 = 1"));
      if (arguments.has("where") || arguments.has("columns")) {
        session.warn("--where and --columns are not used with --query, as in Sqoop");
      }
    } else {
      source.put(
          "table",
          account.table(
              arguments
                  .find("table")
                  .orElseThrow(
                      () ->
                          new InvalidJobException(
                              "--table", "this or --query is required for import"))));
      arguments.find("where").ifPresent(conditions::add);
    }
    if (arguments.has("check-column")) {
      arguments.require("incremental");
    }
    if (account.database().dialect().sourceOptions().stream()
        .anyMatch(key -> key.name().equals(ZERO_DATES))) {
      source.put(ZERO_DATES, true);
    }
    if (arguments.has("validate")) {
      Stream.of("query", "where", "incremental")
          .forEach(flag -> arguments.atMostOne("validate", flag));
    }
  }

  private String query(String condition) {
    return arguments.require("query").replace(CONDITIONS, "(" + condition + ")");
  }

  /** For {@code --print-job} a database that cannot be reached only makes the job less exact. */
  private Schema describe(Map<String, Object> keys) {
    try {
      return session.describe(account, keys);
    } catch (LadleException unknown) {
      if (!arguments.has("print-job") || unknown instanceof InvalidJobException) {
        throw unknown;
      }
      session.warn(
          "the job leaves out what depends on the columns, as they could not be read: "
              + unknown.getMessage());
      return new Schema(
          Stream.of("split-by", "check-column")
              .flatMap(flag -> arguments.find(flag).stream())
              .distinct()
              .map(name -> new Column(name, DataType.INT64))
              .toList(),
          List.of());
    }
  }

  /** Ladle's splits lose no row whatever their column, so one that it cannot use is left out. */
  private void split(Schema all) throws IOException {
    if (account.mappers() == 1) {
      return;
    }
    Optional<Column> by = arguments.find("split-by").flatMap(name -> Names.find(all, name));
    by.filter(column -> !all.key().equals(List.of(column.name())))
        .ifPresent(column -> source.put("split", Map.of("by", column.name())));
    if (arguments.has("boundary-query")) {
      SqlSyntax syntax = account.database().dialect().syntax();
      String column =
          by.filter(found -> arguments.has("table"))
              .map(found -> syntax.quote(found.name()))
              .or(() -> arguments.find("split-by"))
              .or(() -> all.key().stream().findFirst().map(syntax::quote))
              .orElseGet(() -> arguments.require("split-by"));
      String between = new Lookups(account).between(column, arguments.require("boundary-query"));
      if (arguments.has("query")) {
        source.put("query", query(between));
      } else {
        conditions.add(between);
      }
    }
  }

  private void increment(Schema all, Map<String, Object> more) throws IOException {
    Column column = Names.require(all, "check-column", arguments.require("check-column"));
    CheckColumn check = new CheckColumn(arguments, account, column);
    if (state.isPresent()) {
      check.lowerBound().ifPresent(conditions::add);
      // In Sqoop, --last-value holds whatever has become of the files.
      source.put("incremental", ImmutableMap.of("column", column.name(), "drained", true));
      more.put("name", "sqoop");
      more.put("state", "file:" + state.get().toAbsolutePath());
      return;
    }
    Optional<CheckColumn.Range> range =
        check.range(
            arguments.has("query")
                ? "(" + source.get("query") + "\n) sqoop_q"
                : String.valueOf(source.get("table")));
    nothingNew = range.isEmpty();
    lastValue = range.map(CheckColumn.Range::lastValue);
    conditions.add(range.map(CheckColumn.Range::condition).orElse("1 = 0"));
  }

  void run() throws IOException {
    Map<String, Object> job = job();
    if (nothingNew) {
      session.info(TOOL, "No new rows detected since last import.");
    } else {
      JobReport report = session.run(job);
      session.info("mapreduce.ImportJobBase", "Retrieved " + report.rowsWritten() + " records.");
      if (arguments.has("validate")) {
        Validation.compare(
            session,
            arguments,
            new Lookups(account).count(String.valueOf(source.get("table"))),
            report.rowsWritten());
      }
    }
    lastValue.ifPresent(
        value -> {
          session.info(
              TOOL,
              "Incremental import complete! To run another incremental import of all data following this import, supply the following arguments:");
          session.info(TOOL, " --incremental " + arguments.require("incremental"));
          session.info(TOOL, "  --check-column " + arguments.require("check-column"));
          session.info(TOOL, "  --last-value " + value);
        });
  }
}
