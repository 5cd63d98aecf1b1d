package io.ladle.internal.sqoop;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Risk;
import io.ladle.api.convert.SqlMillis;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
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
    Map<String, Object> source =
        StoredFiles.source(account, "export-dir", arguments.require("export-dir"));
    Map<String, Object> described = new LinkedHashMap<>(sink);
    arguments.names("columns").ifPresent(names -> described.put("columns", names));
    Schema table = session.describe(account, described);
    switch (String.valueOf(source.get("format"))) {
      case "text" -> readText(source, table);
      case "sequencefile" -> readRecords(source, table);
      default -> readByName(source, table);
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

  /** Avro and Parquet name their fields, as identifiers and in any letter case. */
  private void readByName(Map<String, Object> source, Schema table) throws IOException {
    List<Column> rounded = new ArrayList<>();
    Map<String, String> renames = new LinkedHashMap<>();
    List<Column> filled = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    for (Column stored : session.describe(account, source).columns()) {
      String field = stored.name();
      Optional<Column> column =
          Names.find(table, field)
              .or(
                  () ->
                      table.columns().stream()
                          .filter(found -> Names.identifier(found.name()).equalsIgnoreCase(field))
                          .findFirst());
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
    if (arguments.has("columns")) {
      source.put("columns", fields);
    }
    if (!renames.isEmpty()) {
      transforms.add(ImmutableMap.of("type", "rename", "columns", renames));
    }
    Map<String, String> times = times(new Schema(filled, List.of()), SqlMillis::isTime);
    if (!times.isEmpty()) {
      transforms.add(fromSqoop(times));
    }
    ExportRounding.transform(account, rounded).ifPresent(transforms::add);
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
