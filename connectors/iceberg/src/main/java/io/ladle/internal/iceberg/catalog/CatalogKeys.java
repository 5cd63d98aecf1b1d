package io.ladle.internal.iceberg.catalog;

import io.ladle.api.LadleException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.plugin.ConnectorContext;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.TableIdentifier;

/** The keys that name a table, in a source and in a sink. */
public final class CatalogKeys {
  public static final Option<Map<String, String>> CATALOG =
      Option.textMap(
              "catalog",
              "Iceberg's own properties of the catalog. Its type is rest, jdbc, hive or hadoop.")
          .required()
          .secret();
  public static final Option<String> TABLE =
      Option.text("table", "The table with its namespace, such as sales.orders.");

  private CatalogKeys() {}

  public static TableIdentifier table(Options options) {
    return TableIds.parse(options.get(TABLE));
  }

  public static CatalogKind kind(Options options) {
    return CatalogKind.of(options.get(CATALOG)).orElseThrow();
  }

  /** The folder of the catalog's tables, if the keys name it. A REST catalog's is only a name. */
  public static Optional<String> warehouse(Options options) {
    Map<String, String> properties = options.get(CATALOG);
    return CatalogKind.of(properties)
        .filter(kind -> kind != CatalogKind.REST)
        .map(kind -> properties.get(CatalogProperties.WAREHOUSE_LOCATION));
  }

  /** The keys with a warehouse and a metastore that are the same in every process. */
  public static Options qualify(Options options, ConnectorContext ladle) {
    Map<String, String> properties = new LinkedHashMap<>(options.get(CATALOG));
    warehouse(options)
        .ifPresent(
            folder -> properties.put(CatalogProperties.WAREHOUSE_LOCATION, qualify(folder, ladle)));
    if (CatalogKind.of(properties).equals(Optional.of(CatalogKind.HIVE))) {
      MetastoreCatalog.site(ladle.hadoop(Configuration.class)).forEach(properties::putIfAbsent);
    }
    return options.with(CATALOG.name(), properties);
  }

  private static String qualify(String folder, ConnectorContext ladle) {
    if (folder.isBlank() || folder.matches("(?s)\\w+:/.*")) {
      return folder;
    }
    try {
      return FileSystem.get(ladle.hadoop(Configuration.class))
          .makeQualified(new Path(null, null, folder))
          .toString();
    } catch (IOException e) {
      throw new LadleException("cannot find the warehouse " + folder + ": " + e.getMessage(), e);
    }
  }

  public static void check(Options options, Problems problems) {
    try {
      options.find(TABLE).ifPresent(TableIds::parse);
    } catch (IllegalArgumentException e) {
      problems.add(TABLE.name(), String.valueOf(e.getMessage()));
    }
    Map<String, String> properties = options.get(CATALOG);
    Optional<CatalogKind> kind = CatalogKind.of(properties);
    if (kind.isEmpty()) {
      problems.add("catalog.type", "expected rest, jdbc, hive or hadoop");
      return;
    }
    for (String needed : kind.get().needs()) {
      if (properties.getOrDefault(needed, "").isBlank()) {
        problems.add(
            "catalog." + needed,
            "is missing, and a " + Option.spelling(kind.get()) + " catalog needs it");
      }
    }
  }

  /** Whether two writers could both believe that they made the same version of a table. */
  public static boolean lacksAtomicCommit(Options options) {
    Map<String, String> properties = options.get(CATALOG);
    String warehouse = properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "");
    return CatalogKind.of(properties).equals(Optional.of(CatalogKind.HADOOP))
        && warehouse.matches("(?is)(?!(file|hdfs|viewfs|s?webhdfs):)\\w+:/.*");
  }
}
