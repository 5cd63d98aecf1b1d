package io.ladle.internal.bench.program;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Copies between two of Spark's data sources: {@code FORMAT KEY=VALUE… to FORMAT KEY=VALUE…}. */
public final class SparkJob {

  private SparkJob() {}

  public static void main(String[] arguments) {
    List<String> words = List.of(arguments);
    List<String> from = words.subList(0, words.indexOf("to"));
    List<String> to = words.subList(from.size() + 1, words.size());

    SparkSession spark = SparkSession.builder().getOrCreate();
    Map<String, String> options = options(from);
    String schema = options.remove("schema");
    DataFrameReader reader = spark.read().format(from.get(0)).options(options);
    Dataset<Row> rows = (schema == null ? reader : reader.schema(schema)).load();
    if (to.get(0).equals("iceberg")) {
      createIceberg(rows, options(to));
    } else {
      rows.write().format(to.get(0)).options(options(to)).mode("append").save();
    }
    spark.stop();
  }

  /** Makes a table in a Hadoop catalog, with the codec that Ladle gives to a new one. */
  private static void createIceberg(Dataset<Row> rows, Map<String, String> options) {
    SparkSession spark = rows.sparkSession();
    spark.sql("SET spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog");
    spark.sql("SET spark.sql.catalog.lake.type=hadoop");
    spark.sql("SET spark.sql.catalog.lake.warehouse=" + options.get("warehouse"));
    rows.writeTo("lake." + options.get("table"))
        .tableProperty("write.parquet.compression-codec", "snappy")
        .createOrReplace();
  }

  private static Map<String, String> options(List<String> words) {
    Map<String, String> options = new HashMap<>();
    if (words.get(0).equals("jdbc")) {
      options.put("password", System.getenv("PASSWORD"));
    }
    for (String word : words.subList(1, words.size())) {
      String[] pair = word.split("=", 2);
      options.put(pair[0], pair[1]);
    }
    return options;
  }
}
