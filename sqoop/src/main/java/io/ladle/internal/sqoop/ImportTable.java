package io.ladle.internal.sqoop;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.internal.file.Locations;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** The Hive table of an import: its sink, and the transforms that go with it. */
final class ImportTable implements ImportTarget {
  private final Session session;
  private final Arguments arguments;
  private final Account account;
  private final Schema schema;
  private final Map<String, Object> sink;
  private final List<Object> transforms = new ArrayList<>();

  ImportTable(Session session, Arguments arguments, Account account, Schema schema)
      throws IOException {
    this.session = session;
    this.arguments = arguments;
    this.account = account;
    this.schema = schema;
    sink = HiveFlags.connector(arguments);
    arguments.find("external-table-dir").ifPresent(folder -> sink.put("path", folder));
    chooseFormat();
    Map<String, String> types = new LinkedHashMap<>();
    Lookups.booleans(account, arguments, schema).forEach(name -> types.put(name, "boolean"));
    types.putAll(HiveFlags.mappedTypes(arguments, schema));
    if (!types.isEmpty()) {
      sink.put("types", types);
    }
    choosePartition();
    chooseMode();
  }

  private void chooseFormat() {
    boolean catalog = arguments.has("hcatalog-table");
    sink.put("format", ImportFiles.format(arguments, catalog ? "parquet" : "text"));
    arguments
        .find("hcatalog-storage-stanza")
        .filter(stanza -> catalog)
        .map(StorageStanza::keys)
        .ifPresent(sink::putAll);
    String format = String.valueOf(sink.get("format"));
    if (arguments.has("compress") || arguments.has("compression-codec")) {
      sink.putIfAbsent("compression", ImportFiles.compression(arguments, format));
    }
    Map<String, Object> text = TextFlags.forWriting(arguments);
    List<String> strings =
        schema.columns().stream()
            .filter(column -> column.type().kind() == DataType.Kind.STRING)
            .map(Column::name)
            .toList();
    if (text.containsKey("replaceBreaks") && catalog && !strings.isEmpty()) {
      transforms.add(
          ImmutableMap.of(
              "type",
              "replace",
              "columns",
              strings,
              "regex",
              true,
              "find",
              "[\\n\\r\\x01]",
              "replacement",
              Matcher.quoteReplacement(String.valueOf(text.get("replaceBreaks")))));
    }
    if (format.equals("text")) {
      writeText(text);
    } else if (catalog
        && !arguments.has("hcatalog-storage-stanza")
        && !arguments.has("create-hcatalog-table")
        && !arguments.has("drop-and-create-hcatalog-table")) {
      // The table has its format already.
      sink.remove("format");
    }
  }

  /** Hive is told how the text is written, so the flags that it could not follow are left out. */
  private void writeText(Map<String, Object> text) {
    if (arguments.has("mysql-delimiters")) {
      sink.put("delimiter", ",");
    }
    if (!"".equals(text.getOrDefault("quote", ""))) {
      session.warn("Hive's text has no quotes, so values are escaped and not enclosed");
      sink.put("escape", "\\");
    }
    sink.putAll(Maps.filterKeys(text, key -> key.matches("delimiter|escape|replaceBreaks")));
    if (Stream.of("null", "nullNonString")
        .anyMatch(key -> !String.valueOf(text.get(key)).matches("null|\\\\N"))) {
      session.warn(
          "NULL is written as the table spells it, and so stays NULL; for another value, use COALESCE in --query");
    }
    if (!account.isInUtc()) {
      transforms.add(ImportFiles.toSqoop(account, "text", List.of()));
    }
  }

  private void choosePartition() {
    Map<String, String> partition = HiveFlags.partition(arguments);
    if (partition.isEmpty()) {
      return;
    }
    if (arguments.has("drop-and-create-hcatalog-table")
        || arguments.tool().equals("create-hive-table")) {
      // These concern the whole table.
      transforms.add(ImmutableMap.of("type", "constant", "columns", partition));
      sink.put("partitionBy", List.copyOf(partition.keySet()));
    } else {
      sink.put("partition", partition);
    }
  }

  private void chooseMode() throws IOException {
    arguments.atMostOne("create-hcatalog-table", "drop-and-create-hcatalog-table");
    boolean catalog = arguments.has("hcatalog-table");
    boolean drops = catalog && arguments.has("drop-and-create-hcatalog-table");
    if (arguments.has(catalog ? "create-hcatalog-table" : "create-hive-table")) {
      sink.put("exists", false);
    } else if (catalog && !drops) {
      sink.put("exists", true);
    }
    if (drops || arguments.has("hive-overwrite") || deletesTheTablesFolder()) {
      sink.put("mode", "overwrite");
      sink.put("deleteOtherFiles", true);
      if (drops) {
        sink.put("replace", "all");
      }
    } else if (arguments.has("incremental")
        && !CheckColumn.appends(arguments)
        && arguments.has("merge-key")
        && !arguments.has("append")) {
      sink.put("mode", "merge");
      sink.put("key", arguments.names("merge-key").orElseThrow());
    } else {
      sink.put("mode", "append");
    }
  }

  /** Sqoop only staged its files in the target folder, unless that was the table's own. */
  private boolean deletesTheTablesFolder() throws IOException {
    if (!arguments.has("delete-target-dir")
        || !(arguments.has("target-dir") || arguments.has("warehouse-dir"))) {
      return false;
    }
    URI deleted = Locations.qualify(ImportFiles.path(arguments), account.configuration()).toUri();
    return session.outputs(account, sink).contains(deleted);
  }

  @Override
  public Map<String, Object> sink() {
    return sink;
  }

  @Override
  public List<Object> transforms() {
    return transforms;
  }
}
