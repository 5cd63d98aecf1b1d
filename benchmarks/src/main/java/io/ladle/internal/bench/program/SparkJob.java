package io.ladle.internal.bench.program;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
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
    (schema == null ? reader : reader.schema(schema))
        .load()
        .write()
        .format(to.get(0))
        .options(options(to))
        .mode("append")
        .save();
    spark.stop();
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
