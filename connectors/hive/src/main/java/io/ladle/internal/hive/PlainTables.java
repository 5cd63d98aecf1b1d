package io.ladle.internal.hive;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Tells the tables that are just their files from those that are more. */
final class PlainTables {
  private static final String SPARK_FORMAT = "spark.sql.sources.provider";

  /** Settings with which Hive reads other values than the files' format shows. */
  private static final Pattern UNKNOWN_SETTING =
      Pattern.compile(
          "avro\\.schema\\.(literal|url)|skip\\.(header|footer)\\.line\\.count|serialization\\.encoding"
              + "|serialization\\.escape\\.crlf|serialization\\.last\\.column\\.takes\\.rest|timestamp\\.formats");

  private PlainTables() {}

  /**
   * How a table's files are written.
   *
   * @throws IllegalArgumentException with a sentence for the user, if Ladle cannot use the table
   */
  static Storage storageOf(Table table) {
    Optional<String> obstacle = obstacle(table);
    if (obstacle.isPresent()) {
      throw new IllegalArgumentException(
          "%s %s. Use a plain external table, and move the rows between the two with INSERT ... SELECT"
              .formatted(Metastore.name(table), obstacle.get()));
    }
    return Storage.of(table.getSd()).orElseThrow();
  }

  /** Why Ladle cannot use a table, as the rest of a sentence, if it cannot. */
  static Optional<String> obstacle(Table table) {
    Map<String, String> own = table.getParameters();
    StorageDescriptor stored = table.getSd();
    if (Boolean.parseBoolean(own.get("transactional"))) {
      return Optional.of(
          "is a transactional (ACID) table, whose files only Hive may read and write");
    }
    if (table.getTableType().endsWith("VIEW")) {
      return Optional.of("is a view");
    }
    if ("iceberg".equalsIgnoreCase(own.get("table_type"))) {
      return Optional.of("is an Iceberg table, for which there is \"type\": \"iceberg\"");
    }
    Optional<Storage> storage = Storage.of(stored);
    String owner = own.getOrDefault("storage_handler", own.getOrDefault(SPARK_FORMAT, "hive"));
    if (storage.isEmpty()
        || !(owner.equalsIgnoreCase("hive") || Storage.named(owner).equals(storage))) {
      return Optional.of(
          "is stored by %s, and not as Parquet, ORC, Avro or delimited text"
              .formatted(
                  owner.equalsIgnoreCase("hive")
                      ? stored.getSerdeInfo().getSerializationLib()
                          + " on "
                          + stored.getInputFormat()
                      : owner));
    }
    if (stored.isStoredAsSubDirectories()) {
      return Optional.of("keeps skewed values in folders of their own");
    }
    if (storage.get() == Storage.TEXT && !TextLayout.of(settings(table, stored)).isSpelt()) {
      return Optional.of("has escapes, and a text for NULL in which they do not count");
    }
    return settings(table, stored).entrySet().stream()
        .filter(setting -> UNKNOWN_SETTING.matcher(setting.getKey()).matches())
        .filter(setting -> !setting.getValue().matches("(?i)0|false|utf-?8"))
        .map(setting -> "has the setting " + setting.getKey() + ", which Ladle does not follow")
        .findFirst();
  }

  static boolean isBucketed(Table table) {
    return table.getSd().getBucketColsSize() > 0
        || table.getParameters().containsKey("spark.sql.sources.schema.numBuckets");
  }

  /** Whether Spark keeps the table's columns by itself, and so would not see new ones. */
  static boolean isSparks(Table table) {
    return table.getParameters().keySet().stream()
        .anyMatch(name -> name.startsWith("spark.sql.sources.schema"));
  }

  /** What Hive tells the reader of a table's files, or of one of its partitions'. */
  static Map<String, String> settings(Table table, StorageDescriptor stored) {
    Map<String, String> settings = new TreeMap<>(stored.getSerdeInfo().getParameters());
    settings.putAll(table.getParameters());
    return settings;
  }

  /** Whether a partition's files are written as the table's are. */
  static boolean isAlike(Table table, Partition partition) {
    Optional<Storage> storage = Storage.of(table.getSd());
    return storage.equals(Storage.of(partition.getSd()))
        && (!storage.equals(Optional.of(Storage.TEXT))
            || TextLayout.of(settings(table, table.getSd()))
                .equals(TextLayout.of(settings(table, partition.getSd()))));
  }
}
