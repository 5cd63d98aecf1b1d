package io.ladle.dist.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that Spark wrote go through Ladle, and Spark finds in them what it had. */
@Tag("heavy")
class SparkFilesTest {
  private static final List<String> FORMATS = List.of("parquet", "orc", "avro");
  private static final String NESTED =
      """
      SELECT * FROM VALUES
        (1, array(1, NULL), map('"é"', NULL, 'k', array(1.50, NULL)),
          named_struct('day', DATE'2024-02-29', 'at', TIMESTAMP_NTZ'2023-03-12 02:30:00.000001',
            'items', array(named_struct('raw', X'00ff', 'x', 0.1D, 'big', 1.5BD * 1e20BD), NULL)),
          array(array('a', ''), array(), NULL)),
        (2, array(), map(), named_struct('day', NULL, 'at', NULL, 'items', array()), array()),
        (3, NULL, NULL, NULL, NULL) AS t(id, numbers, prices, sale, grid)""";

  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  static Stream<Spark> sparks() {
    return Stream.of(Spark.v3(), Spark.v4());
  }

  @ParameterizedTest
  @MethodSource("sparks")
  void nestedFilesConvertWithTheirTypes(Spark spark) {
    List<List<String>> types = spark.rows("DESCRIBE QUERY " + NESTED);
    List<List<String>> rows = spark.rows(NESTED);
    for (String from : FORMATS) {
      write(spark, from, NESTED);
      for (String to : FORMATS.stream().filter(other -> !other.equals(from)).toList()) {
        String name = from + "_to_" + to;
        copy(from, name, to.equals("orc") ? "'orc', 'timestamps': 'spark'" : "'" + to + "'");

        String query = "SELECT * FROM " + view(spark, name, to) + " ORDER BY id";
        assertThat(spark.rows("DESCRIBE QUERY " + query)).as(name).isEqualTo(types);
        assertThat(spark.rows(query)).as(name).isEqualTo(rows);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("sparks")
  void sparksOrcHasTheDaysAndWallClocksThatItShowed(Spark spark) throws IOException {
    write(
        spark.run("SET TIME ZONE LOCAL"),
        "orc",
        """
        SELECT DATE'-0043-03-15' a, DATE'1200-06-15' b, TIMESTAMP'1200-06-15 12:00:00.5' c,
          TIMESTAMP'2024-07-01 09:30:00.000001' d, INTERVAL '-1 02:00:00.5' DAY TO SECOND e""");

    copy("orc", "out.csv", "'csv', 'single': true");

    assertThat(Files.readAllLines(folder.resolve("out.csv")))
        .containsExactly(
            "a,b,c,d,e",
            "0044-03-15 (BC),1200-06-15,1200-06-15 12:00:00.5,2024-07-01 09:30:00.000001,-26:00:00.5");
  }

  @ParameterizedTest
  @MethodSource("sparks")
  void filtersFindTheirRowsInAJoinedOrcFile(Spark spark) throws IOException {
    Files.createDirectory(folder.resolve("in"));
    List<String> times = List.of("1969-12-31 23:59:59.5", "2024-07-01 09:30:00.25");
    for (int id = 0; id < times.size(); id++) {
      Files.writeString(
          folder.resolve("in/" + id + ".csv"),
          "id,wall,moment\n%1$d,%2$s,202%1$d-01-01 00:00:00Z\n".formatted(id, times.get(id)));
    }
    ladle.run(
        """
        {'source': {'type': 'file', 'path': '%1$s/in', 'types': 'infer'},
         'sink': {'type': 'file', 'path': '%1$s/one.orc'}, 'tasks': 2}"""
            .formatted(folder)
            .replace('\'', '"'));

    spark.run("SET TIME ZONE LOCAL");
    String query = "SELECT id FROM " + view(spark, "one.orc", "orc") + " WHERE ";
    for (int id = 0; id < times.size(); id++) {

      assertThat(spark.value(query + "moment = TIMESTAMP'202" + id + "-01-01 00:00:00'"))
          .isEqualTo("" + id);
      assertThat(spark.value(query + "wall = TIMESTAMP'" + times.get(id) + "'")).isEqualTo("" + id);
    }
  }

  @ParameterizedTest
  @MethodSource("sparks")
  void oddPartitionsAndPeriodsHaveTheirValues(Spark spark) throws IOException {
    Files.writeString(
        folder.resolve("in.csv"),
        "k,t,n\n50%/a:b,2024-01-31 09:30:00,1\nnull,1969-12-31 23:59:59,2\n\"\",,3\n");
    ladle.run(
        """
        {'source': {'type': 'file', 'path': '%1$s/in.csv', 'types': {'t': 'timestamp'}},
         'sink': {'type': 'file', 'path': '%1$s/parted', 'emptyPartition': 'null',
                  'partitionBy': ['k', 'year(t)', 'month(t)', 'day(t)', 'hour(t)']}}"""
            .formatted(folder)
            .replace('\'', '"'));

    assertThat(
            spark.column(
                "SELECT concat_ws(' ', n, k, t_year, t_month, t_day, t_hour) FROM "
                    + view(spark, "parted", "parquet")))
        .containsExactlyInAnyOrder(
            "1 50%/a:b 2024 2024-01 2024-01-31 2024-01-31-09",
            "2 null 1969 1969-12 1969-12-31 1969-12-31-23", "3");
  }

  private void write(Spark spark, String format, String query) {
    spark.run(
        "INSERT OVERWRITE DIRECTORY '%s' USING %s %s"
            .formatted(folder.resolve(format), format, query));
  }

  private String view(Spark spark, String name, String format) {
    spark.run(
        "CREATE OR REPLACE TEMPORARY VIEW files USING %s OPTIONS (path '%s')"
            .formatted(format, folder.resolve(name)));
    return "files";
  }

  private void copy(String from, String to, String formatAndKeys) {
    ladle.run(
        """
        {'source': {'type': 'file', 'path': '%s'},
         'sink': {'type': 'file', 'path': '%s', 'format': %s}}"""
            .formatted(folder.resolve(from), folder.resolve(to), formatAndKeys)
            .replace('\'', '"'));
  }
}
