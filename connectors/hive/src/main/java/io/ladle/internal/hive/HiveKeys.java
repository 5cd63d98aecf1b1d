package io.ladle.internal.hive;

import com.google.common.collect.Maps;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys of the {@code hive} connector, and those of the {@code file} connector that it reads.
 */
final class HiveKeys {
  static final Option<String> TABLE =
      Option.text(
              "table",
              "The table, as DATABASE.NAME, or a NAME in the database default. The database must exist.")
          .required();

  static final Option<String> METASTORE =
      Option.text(
              "metastore",
              "The metastore, as thrift://HOST:PORT, or several with commas between them. By default it is the one in hive-site.xml.")
          .where(
              text ->
                  text.matches("\\s*thrift://[^\\s,@/]+/?(\\s*,\\s*thrift://[^\\s,@/]+/?)*\\s*"),
              "an address such as thrift://host:9083");

  static final Option<String> SITE =
      Option.text(
          "site",
          "The hive-site.xml to read, on this machine. By default the usual folders are searched.");

  static final Option<Map<String, String>> PROPERTIES =
      Option.textMap(
              "properties",
              "Settings of the metastore's client, such as hive.metastore.client.socket.timeout. They override those of hive-site.xml.")
          .where(
              given -> given.keySet().stream().noneMatch(HiveSite::isSecret),
              "no password; put that in the job's \"hadoop\", or in a credential provider");

  static final Option<Map<String, String>> PARTITION =
      Option.textMap(
              "partition",
              "Fixed values for the table's first partition keys, by name. The job then concerns that partition alone, and its rows lack those columns.")
          .where(
              given ->
                  given.values().stream()
                      .noneMatch(value -> value.isEmpty() || value.equals(Metastore.NULL)),
              "values that are not empty, and not Hive's name for NULL");

  static final Option<Boolean> EXISTS =
      Option.flag(
          "exists",
          "With true the table must exist already, and with false it must not. By default either will do.");

  static final Option<Map<String, String>> TYPES =
      Option.textMap(
          "types", "Hive's types for some new columns, by name. Each value is converted exactly.");

  static final Option<String> PATH =
      Option.text("path", "The folder of a new table. By default it lies in its database's folder.")
          .where(text -> !text.isBlank() && !text.equals("-"), "a folder");

  /** No job sets this: the sink adds it to the keys of each of many tables. */
  static final Option<Boolean> ONE_OF_MANY =
      Option.flag("oneOfMany", "Whether the job has many tables.").orElse(false);

  static final List<Option<?>> SHARED = List.of(TABLE, METASTORE, SITE, PROPERTIES, PARTITION);

  static final Option<String> FORMAT =
      Option.text(
              "format",
              "The format of a new table: parquet, orc, avro or text. A table that exists keeps its own.")
          .orElse("parquet");
  static final Option<List<String>> PARTITION_BY =
      Option.textList("partitionBy", "").orElse(List.of());
  static final Option<List<String>> KEY = Option.textList("key", "");
  static final Option<String> MODE = Option.text("mode", "").orElse("create");

  private HiveKeys() {}

  static boolean hasMode(Options options, String mode) {
    return options.get(MODE).equalsIgnoreCase(mode);
  }

  /** A sink's keys for the {@code file} sink, which is to write to a folder. */
  static Options forFolder(Options options, String path) {
    Options keys = options.without(EXISTS).without(TYPES).without(ONE_OF_MANY);
    for (Option<?> key : SHARED) {
      keys = keys.without(key);
    }
    return keys.with(PATH.name(), path)
        .with(FORMAT.name(), options.get(FORMAT))
        .with("single", false);
  }

  /**
   * Lets the {@code file} sink change a sink's keys, before their folder is known.
   *
   * @param before what {@link #forFolder} gave
   * @param after what the {@code file} sink made of that
   */
  static Options changed(Options options, Options before, Options after) {
    Map<String, Object> keys = new LinkedHashMap<>(options.asMap());
    keys.keySet()
        .removeAll(Maps.difference(before.asMap(), after.asMap()).entriesOnlyOnLeft().keySet());
    after
        .asMap()
        .forEach(
            (key, value) -> {
              if (!value.equals(before.asMap().get(key))) {
                keys.put(key, value);
              }
            });
    return Options.of(keys);
  }
}
