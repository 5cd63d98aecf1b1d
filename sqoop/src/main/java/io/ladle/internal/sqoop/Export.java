package io.ladle.internal.sqoop;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Risk;
import io.ladle.api.convert.SqlMillis;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.PlainNames;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The tool {@code export}. */
final class Export {
  private final Session session;
  private final Arguments arguments;
  private final Account account;
  private final List<Object> transforms = new ArrayList<>();

  Export(Session session, Arguments arguments, Account account) {
    this.session = session;
    this.arguments = arguments;
    this.account = account;
  }

  Map<String, Object> job() throws IOException {
    Map<String, Object> sink = account.jdbc();
    sink.put("table", account.table(arguments.require("table")));
    arguments.atMostOne("export-dir", "hcatalog-table");
    Map<String, Object> source =
        arguments.has("hcatalog-table")
            ? HiveFlags.connector(arguments)
            : StoredFiles.source(account, "export-dir", arguments.require("export-dir"));
    Map<String, Object> described = new LinkedHashMap<>(sink);
    arguments.names("columns").ifPresent(names -> described.put("columns", names));
    Schema table = session.describe(account, described);
    switch (String.valueOf(source.getOrDefault("format", "hive"))) {
      case "hive" -> readTable(source, table);
      case "text" -> readText(source, table);
      case "sequencefile" -> readRecords(source, table);
      default -> {
        List<String> fields = readByName(session.describe(account, source), table);
        if (arguments.has("columns")) {
          source.put("columns", fields);
        }
      }
    }
    arguments.atMostOne("update-key", "staging-table");
    String updating = arguments.find("update-mode").orElse("updateonly");
    if (!updating.equals("updateonly") && !updating.equals("allowinsert")) {
      throw new InvalidJobException("--update-mode", "expected updateonly or allowinsert");
    }
    Optional<List<String>> key = arguments.names("update-key");
    if (key.isPresent() && updating.equals("allowinsert")) {
      sink.putAll(new AllowInsert(account, arguments).sinkKeys(key.get(), table));
    } else if (key.isPresent()) {
      sink.put("mode", "update");
      sink.put("key", key.get());
    }
    account.property("ladle.commit").ifPresent(commit -> sink.put("commit", commit));
    Map<String, Object> more = new LinkedHashMap<>();
    if (!transforms.isEmpty()) {
      more.put("transforms", transforms);
    }
    more.put("tasks", account.mappers());
    return account.job(source, sink, more);
  }

  private void readText(Map<String, Object> source, Schema table) throws IOException {
    source.putAll(TextFlags.forReading(arguments));
    if (account.allows(Risk.AMBIGUOUS_TEXT)) {
      source.put("ragged", true);
    }
    source.put("extraFields", "empty");
    if (arguments.has("columns")) {
      // A list of all the table's columns need not mean that the files have more.
      Map<String, Object> whole = account.jdbc();
      whole.put("table", account.table(arguments.require("table")));
      source.put(
          "extraFields",
          session.describe(account, whole).size() > table.size() ? "ignore" : "even");
    }
    source.put("columns", table.names());
    Map<String, String> instants = times(table, type -> type.kind() == DataType.Kind.INSTANT);
    if (!instants.isEmpty() && !account.isInUtc()) {
      source.put(
          "types", Maps.transformValues(instants, type -> type.replace("instant", "timestamp")));
      transforms.add(fromSqoop(instants));
    }
    ExportRounding.transform(account, table.columns()).ifPresent(transforms::add);
  }

  private void readRecords(Map<String, Object> source, Schema table) throws IOException {
    Map<String, String> types = new LinkedHashMap<>();
    table
        .columns()
        .forEach(
            column -> types.put(column.name(), ExportRounding.unrounded(column.type()).toString()));
    Lookups.booleans(account, arguments, table).forEach(name -> types.put(name, "boolean"));
    Names.mappedTypes(arguments)
        .forEach(
            (name, type) -> types.put(Names.require(table, "map-column-java", name).name(), type));
    source.put("columns", table.names());
    source.put("types", types);
    source.put("zone", account.zone().getId());
    ImportFiles.putUnlessEmpty(source, "lobColumns", Names.lobs(table));
    ExportRounding.transform(
            account,
            table.columns().stream()
                .filter(
                    column ->
                        ExportRounding.suits(
                            DataType.parse(types.getOrDefault(column.name(), "string")),
                            column.type()))
                .toList())
        .ifPresent(transforms::add);
  }

  /** Hive's table may have more columns than the database's, such as its partition keys. */
  private void readTable(Map<String, Object> source, Schema table) throws IOException {
    Map<String, String> partition = HiveFlags.partition(arguments);
    if (!partition.isEmpty()) {
      source.put("partition", partition);
      transforms.add(ImmutableMap.of("type", "constant", "columns", partition));
    }
    List<Column> columns = new ArrayList<>(session.describe(account, source).columns());
    partition.keySet().forEach(key -> columns.add(new Column(key, DataType.STRING)));
    int first = transforms.size();
    List<String> fields = readByName(new Schema(columns, List.of()), table);
    if (fields.size() < table.size()) {
      throw new InvalidJobException(
          "--hcatalog-table",
          "has only %s of the columns %s; name those to fill with --columns"
              .formatted(fields, table.names()));
    }
    transforms.add(first, ImmutableMap.of("type", "select", "columns", fields));
  }

  /**
   * Avro, Parquet and Hive name their fields, as identifiers and in any letter case.
   *
   * @return the fields that the table has
   */
  private List<String> readByName(Schema files, Schema table) throws IOException {
    List<String> plain = PlainNames.of(table.names());
    List<Column> rounded = new ArrayList<>();
    Map<String, String> renames = new LinkedHashMap<>();
    List<Column> filled = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    for (Column stored : files.columns()) {
      String field = stored.name();
      Optional<Column> column =
          Names.find(table, field)
              .or(
                  () ->
                      table.columns().stream()
                          .filter(found -> Names.identifier(found.name()).equalsIgnoreCase(field))
                          .findFirst())
              .or(
                  () ->
                      Optional.of(plain.indexOf(field))
                          .filter(index -> index >= 0)
                          .map(table::column));
      if (column.isPresent()) {
        fields.add(field);
        filled.add(column.get());
        if (ExportRounding.suits(stored.type(), column.get().type())) {
          rounded.add(column.get());
        }
        if (!column.get().name().equals(field)) {
          renames.put(field, column.get().name());
        }
      }
    }
    if (!renames.isEmpty()) {
      transforms.add(ImmutableMap.of("type", "rename", "columns", renames));
    }
    Map<String, String> times = times(new Schema(filled, List.of()), SqlMillis::isTime);
    if (!times.isEmpty()) {
      transforms.add(fromSqoop(times));
    }
    ExportRounding.transform(account, rounded).ifPresent(transforms::add);
    return fields;
  }

  private static Map<String, String> times(Schema table, Predicate<DataType> which) {
    Map<String, String> times = new LinkedHashMap<>();
    table.columns().stream()
        .filter(column -> which.test(column.type()))
        .forEach(
            column -> times.put(column.name(), ExportRounding.unrounded(column.type()).toString()));
    return times;
  }

  private Object fromSqoop(Map<String, String> times) {
    return ImmutableMap.of("type", "from-sqoop", "columns", times, "zone", account.zone().getId());
  }

  void run() throws IOException {
    JobReport report = session.run(job());
    // Scripts read this line, in which Sqoop counts every record that it sent.
    session.info(
        "mapreduce.ExportJobBase",
        "Exported " + (report.rowsWritten() + report.rowsSkipped()) + " records.");
    if (report.rowsSkipped() > 0) {
      session.info(
          "mapreduce.ExportJobBase",
          "Of those, "
              + report.rowsSkipped()
              + " changed nothing: a trigger dropped them, or no row had their key.");
    }
    if (arguments.has("validate")) {
      Validation.compare(
          session,
          arguments,
          new Lookups(account).count(account.table(arguments.require("table"))),
          report.rowsRead());
    }
  }
}
