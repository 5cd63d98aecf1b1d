package io.ladle.internal.sqoop;

import com.google.common.base.Splitter;
import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.internal.file.Partitions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The flags that name a table of Hive, or of HCatalog, as keys of the {@code hive} connector. */
final class HiveFlags {
  private HiveFlags() {}

  /** Whether an import's rows go to a table. */
  static boolean nameATable(Arguments arguments) {
    arguments.atMostOne("hive-import", "hcatalog-table");
    return arguments.has("hive-import") || arguments.has("hcatalog-table");
  }

  /** The flags that do nothing without one of those two. */
  static List<String> idle(Arguments arguments) {
    String idle =
        arguments.has("hcatalog-table")
            ? "hive-(table|database|overwrite)|create-hive-table"
            : arguments.has("hive-import")
                ? ".*hcatalog-(?!home).*"
                : ".*hcatalog-(?!home).*|hive-(table|database|overwrite|partition-.*)|create-hive-table|map-column-hive|external-table-dir";
    return arguments.flags().keySet().stream()
        .filter(flag -> flag.matches(idle))
        .map("--"::concat)
        .toList();
  }

  /** A source or a sink for the table. */
  static Map<String, Object> connector(Arguments arguments) {
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("type", "hive");
    keys.put("table", table(arguments));
    arguments
        .find("hive-home")
        .map(home -> Path.of(home, "conf", "hive-site.xml"))
        .filter(Files::isRegularFile)
        .ifPresent(site -> keys.put("site", site.toString()));
    return keys;
  }

  private static String table(Arguments arguments) {
    boolean catalog = arguments.has("hcatalog-table");
    Optional<String> database = arguments.find(catalog ? "hcatalog-database" : "hive-database");
    String table =
        arguments
            .find(catalog ? "hcatalog-table" : "hive-table")
            .or(
                () ->
                    arguments
                        .find("table")
                        .map(own -> own.replaceAll("[\"`]", "").replaceAll("[^\\w.]", "_")))
            .orElseThrow(() -> new InvalidJobException("--hive-table", "is required with --query"));
    return database.map(name -> name + "." + table.replaceFirst(".*\\.", "")).orElse(table);
  }

  /** The values of partition keys that hold for all rows. */
  static Map<String, String> partition(Arguments arguments) {
    boolean catalog =
        arguments.has("hcatalog-table")
            && (arguments.has("hcatalog-partition-keys")
                || arguments.has("hcatalog-partition-values"));
    if (!catalog) {
      return arguments.has("hive-partition-key") || arguments.has("hive-partition-value")
          ? Map.of(
              arguments.require("hive-partition-key"), arguments.require("hive-partition-value"))
          : Map.of();
    }
    Splitter commas = Splitter.on(',').trimResults();
    List<String> keys = commas.splitToList(arguments.require("hcatalog-partition-keys"));
    List<String> values = commas.splitToList(arguments.require("hcatalog-partition-values"));
    if (keys.size() != values.size()) {
      throw new InvalidJobException(
          "--hcatalog-partition-values",
          "expected one value for each of the %d keys".formatted(keys.size()));
    }
    Map<String, String> partition = new LinkedHashMap<>();
    keys.forEach(key -> partition.put(key, values.get(partition.size())));
    return partition;
  }

  /** Hive's types from {@code --map-column-hive}, whose commas Sqoop wanted URL-encoded. */
  static Map<String, String> mappedTypes(Arguments arguments, Schema schema) {
    Map<String, String> types = new LinkedHashMap<>();
    for (String pair :
        Splitter.onPattern(",(?=[^,=()<>]*=)")
            .trimResults()
            .omitEmptyStrings()
            .split(arguments.find("map-column-hive").orElse(""))) {
      int equals = pair.lastIndexOf('=');
      if (equals < 1) {
        throw new InvalidJobException(
            "--map-column-hive", "expected COLUMN=TYPE, with commas between several");
      }
      String name = pair.substring(0, equals).strip();
      types.put(
          Names.find(schema, name).map(Column::name).orElse(name),
          Partitions.unescape(pair.substring(equals + 1)).replace('+', ' ').strip());
    }
    return types;
  }
}
