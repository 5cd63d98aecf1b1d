package io.ladle.dialect.mysql.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.option.Options;
import io.ladle.testkit.OtherRelease;
import io.ladle.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class OtherDriverReleaseTest {
  @ParameterizedTest
  @CsvSource({"com.mysql, getReusablePacket", "org.mariadb, getCurrentRowData"})
  void gettersGiveTheSameValuesAsTheDriversBuffer(String driver, String member) throws Exception {
    try (TestDatabase database =
        driver.equals("com.mysql") ? TestDatabase.mysql() : TestDatabase.mariadb()) {
      Map<String, String> values = new LinkedHashMap<>();
      values.put("tinyint(1)", "7");
      values.put("int(6) zerofill", "42");
      values.put("bigint unsigned", "18446744073709551615");
      values.put("decimal(50,20)", "0.00000000000000000001");
      values.put("float", "1.1");
      values.put("double", "1e300");
      values.put("bit(5)", "b'00101'");
      values.put("year", "1901");
      values.put("date", "'1582-10-10'");
      values.put("time(3)", "'-838:59:58.5'");
      values.put("datetime(6)", "'1582-10-10 02:30:00.000001'");
      values.put("timestamp(3) null", "'2024-03-31 02:30:00.5'");
      values.put("enum('b', 'a')", "'a'");
      values.put("text", "REPEAT('é🚲', 100)");
      values.put("varchar(5) collate utf8mb4_bin", "''");
      values.put("varbinary(4)", "x'00fffb80'");
      values.put("longblob", "x'ff00'");
      values.put("json", "'[1]'");
      values.put("point", "POINT(1, 2)");
      List<String> types = List.copyOf(values.keySet());
      database.execute(
          IntStream.range(0, types.size())
              .mapToObj(i -> "c" + i + " " + types.get(i))
              .collect(joining(", ", "CREATE TABLE t (", ") CHARSET utf8mb4")),
          "INSERT INTO t VALUES (" + String.join(", ", values.values()) + ")",
          "INSERT INTO t VALUES ()");

      assertThat(read(OtherRelease.without(MySqlDialect.class, driver, member), database))
          .hasSize(2 + types.size())
          .isEqualTo(read(new MySqlDialect(), database));
    }
  }

  private static List<String> read(Dialect dialect, TestDatabase database) throws SQLException {
    Properties login = new Properties();
    login.setProperty("user", database.user());
    login.setProperty("password", database.password());
    try (Connection connection = dialect.connector().connect(database.url(), login)) {
      List<SqlColumn> described = dialect.catalog().describe(connection, "t");
      List<Column> columns = new ArrayList<>();
      List<String> selected = new ArrayList<>();
      List<String> cutPoints = new ArrayList<>();
      for (SqlColumn column : described) {
        ColumnMapping mapping =
            dialect.types().map(column, Options.of(Map.of("url", database.url()))).orElseThrow();
        columns.add(new Column(column.name(), mapping.type()));
        selected.add(mapping.select().apply(column.name()));
        Ordering ordering = Objects.requireNonNull(mapping.ordering());
        try (Statement statement = connection.createStatement();
            ResultSet row =
                statement.executeQuery(
                    "SELECT " + ordering.select().apply(column.name()) + " FROM t LIMIT 1")) {
          assertThat(row.next()).isTrue();
          cutPoints.add(ordering.literal().read(row, 1));
        }
      }
      Batch batch = new Batch(new Schema(columns, List.of()));
      String query = "SELECT " + String.join(", ", selected) + " FROM t";
      assertThat(
              dialect.bulkReader().orElseThrow().open(connection, query, described, batch).fill())
          .isFalse();
      return Stream.concat(
              IntStream.range(0, batch.size()).mapToObj(batch::text), cutPoints.stream())
          .toList();
    }
  }
}
