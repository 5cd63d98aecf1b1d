package com.example.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each program in a JVM that has only the project's own run-time dependencies. */
final class ProgramsIT {

  @TempDir Path folder;

  private String run(Class<?> program, int tasks, TestDatabase database, String... more)
      throws Exception {
    // By default all users stage their jobs in one folder, which belongs to the first.
    Files.writeString(
        folder.resolve("mapred-site.xml"),
        """
        <configuration><property>
          <name>mapreduce.jobtracker.staging.root.dir</name><value>${user.dir}/staging</value>
        </property></configuration>""");
    Path target = Path.of("target").toAbsolutePath();
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                target + "/embedding.jar:" + target + "/lib/*:.",
                program.getName()));
    if (tasks > 0) {
      command.add("-Dladle.tasks=" + tasks);
    }
    command.addAll(List.of(database.url(), database.user()));
    command.addAll(List.of(more));
    Path log = folder.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("DB_PASSWORD", database.password());
    int exit = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();
    assertThat(exit).as(Files.readString(log)).isZero();
    return Files.readString(log);
  }

  private static TestDatabase shop() {
    TestDatabase shop = TestDatabase.postgres();
    shop.execute(
        """
        CREATE TABLE orders(id int PRIMARY KEY, region text, email text, amount numeric(9,2));
        INSERT INTO orders SELECT g, 'r' || g % 7, g || '@example.com', (g - 100) / 100.0
        FROM generate_series(1, 5000) g;
        CREATE TABLE totals(region text, total numeric(12,2));
        ANALYZE
        """);
    return shop;
  }

  private static List<String> column(Connection connection, String query) throws SQLException {
    try (connection;
        ResultSet rows = connection.createStatement().executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  @Test
  void aBuiltJobWritesParquet() throws Exception {
    try (TestDatabase shop = shop()) {
      assertThat(run(OrdersToParquet.class, 0, shop, "out")).contains("4900 rows in 4 tasks");

      String files = "SELECT concat_ws(' ', *COLUMNS(*)) FROM '" + folder + "/out/*.parquet'";
      assertThat(column(DriverManager.getConnection("jdbc:duckdb:"), files + " ORDER BY id"))
          .isEqualTo(
              column(
                  shop.connect(),
                  "SELECT concat_ws(' ', id, region, amount) FROM orders WHERE id > 100 ORDER BY id"));
    }
  }

  @Test
  void rowsPassThroughTheShuffleIntoANewTable() throws Exception {
    try (TestDatabase shop = shop()) {
      run(LargestOrders.class, 3, shop);

      assertThat(column(shop.connect(), "SELECT o::text FROM largest_orders o ORDER BY id"))
          .isEqualTo(
              column(shop.connect(), "SELECT o::text FROM orders o WHERE id > 4993 ORDER BY id"));
    }
  }

  @Test
  void reducersWriteTotalsBack() throws Exception {
    try (TestDatabase shop = shop()) {
      run(RegionTotals.class, 3, shop);

      assertThat(column(shop.connect(), "SELECT region || total FROM totals ORDER BY 1"))
          .isEqualTo(
              column(
                  shop.connect(),
                  "SELECT region || sum(amount) FROM orders GROUP BY region ORDER BY 1"));
    }
  }

  @Test
  void teachersWithNullsAndTwinsAndNoKeyComeOnceEachAndInOrder() throws Exception {
    try (TestDatabase school = TestDatabase.mysql()) {
      school.execute(
          "CREATE TABLE teacher(id int, name varchar(20), age int, department varchar(20))",
          """
          INSERT INTO teacher VALUES (3, 'Zoë', 41, 'maths'), (1, 'ann', NULL, NULL),
            (NULL, NULL, NULL, NULL), (1, 'Ann', NULL, NULL), (2, '李', 58, 'art'),
            (2, '李', 58, 'art'), (NULL, 'Bo', 30, NULL), (10, '', 0, 'maths')
          """);

      run(Teachers.class, 4, school, "out");

      List<String> expected =
          List.of(
              "null,null,null,null",
              "null,Bo,30,null",
              "1,Ann,null,null",
              "1,ann,null,null",
              "2,李,58,art",
              "2,李,58,art",
              "3,Zoë,41,maths",
              "10,,0,maths");
      assertThat(Files.readAllLines(folder.resolve("out/part-00000")))
          .isEqualTo(IntStream.range(0, 8).mapToObj(i -> i + "\t" + expected.get(i)).toList());
    }
  }

  /** PostgreSQL takes the same query. Ladle's own build runs it through the Oracle dialect. */
  @Test
  void studentsComeOnceEachInTenEvenMaps() throws Exception {
    try (TestDatabase school = TestDatabase.postgres()) {
      school.execute(
          """
          CREATE TABLE student AS SELECT 's' || g % 9 AS name,
            timestamp '2020-09-01' + g / 20 * interval '1 s' AS enrolled
          FROM generate_series(1, 105) g
          """);

      run(Students.class, 0, school, "out");

      List<String> lines = new ArrayList<>();
      for (int map = 0; map < 10; map++) {
        List<String> part = Files.readAllLines(folder.resolve("out/part-m-0000" + map));
        assertThat(part).hasSizeBetween(10, 11);
        lines.addAll(part);
      }
      assertThat(lines)
          .containsExactlyInAnyOrderElementsOf(
              column(school.connect(), "SELECT name || E'\\t' || enrolled FROM student"));
    }
  }
}
