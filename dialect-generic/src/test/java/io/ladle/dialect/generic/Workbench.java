package io.ladle.dialect.generic;

import io.ladle.Database;
import io.ladle.From;
import io.ladle.Ladle;
import io.ladle.To;
import io.ladle.api.job.JobReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A new database, and jobs on it, in a JVM whose zone skips and repeats an hour each year. */
abstract class Workbench {
  private static final TimeZone OWN_ZONE = TimeZone.getDefault();
  static Ladle ladle;

  @TempDir Path folder;
  Connection connection;
  String url;
  Database database;

  @BeforeAll
  static void start() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    ladle = Ladle.open();
  }

  @AfterAll
  static void stop() {
    ladle.close();
    TimeZone.setDefault(OWN_ZONE);
  }

  @AfterEach
  void disconnect() throws SQLException {
    if (connection != null) {
      connection.close();
    }
  }

  void open(Vendor vendor, String... statements) throws SQLException {
    url = vendor.url(folder);
    database = Database.at(url);
    connection = DriverManager.getConnection(url);
    execute(statements);
  }

  void execute(String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** A query's rows, each with commas between its values. */
  List<String> rows(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        rows.add(String.join(",", values));
      }
    }
    return rows;
  }

  From.Files csv(String... lines) throws IOException {
    Path file = Files.createTempFile(folder, "in", ".csv");
    return From.files(Files.write(file, List.of(lines)).toString());
  }

  JobReport run(From source, To sink) {
    return ladle.run(ladle.job(source, sink).retries(0).build());
  }

  /** The lines, without the header, of the CSV file that Ladle makes of a source. */
  List<String> read(From source) throws IOException {
    Path file = Files.createTempDirectory(folder, "out").resolve("out.csv");
    run(source, To.files(file.toString()).single());
    return Files.readAllLines(file).stream().skip(1).toList();
  }

  List<String> tables() {
    return ladle.tables(database).stream()
        .map(table -> table.name().replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT))
        .toList();
  }
}
