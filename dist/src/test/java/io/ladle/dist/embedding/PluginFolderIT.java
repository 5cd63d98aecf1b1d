package io.ladle.dist.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.OwnStaging;
import io.ladle.dist.harness.Shared;
import io.ladle.internal.plugin.ContextLoader;
import io.ladle.testkit.TestDatabase;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Programs that take their dialects from the distribution's folder of plugins. */
@Tag("slow")
@ExtendWith(Shared.class)
final class PluginFolderIT {

  @TempDir Path folder;

  @Test
  void closingLadleLetsGoOfEveryPluginsClasses(Distribution ladle) throws Exception {
    try (TestDatabase postgres = TestDatabase.postgres();
        TestDatabase mysql = TestDatabase.mysql();
        TestDatabase mariadb = TestDatabase.mariadb()) {
      String h2 = "jdbc:h2:" + folder + "/db";
      try (Connection connection = DriverManager.getConnection(h2)) {
        connection.createStatement().execute("CREATE TABLE t AS SELECT 1 AS n");
      }
      String classPath =
          Path.of("target/test-classes").toAbsolutePath() + ":" + Examples.libraries(ladle);

      String out =
          Examples.java(
                  folder,
                  classPath,
                  Reopening.class.getName(),
                  ladle.home() + "/plugins",
                  h2,
                  filled(postgres),
                  filled(mysql),
                  filled(mariadb))
              .run()
              .succeeded()
              .out();

      assertThat(out.lines()).containsExactly("open: 1", "closed: 0");
    }
  }

  private static String filled(TestDatabase database) {
    database.execute("CREATE TABLE t AS SELECT 1 AS n");
    return "%s%suser=%s&password=%s"
        .formatted(
            database.url(),
            database.url().contains("?") ? "&" : "?",
            database.user(),
            database.password());
  }

  /** The Oracle plugin is the real one. Its driver is the stand-in, dropped in under that name. */
  @Test
  void studentsComeOnceEachInTenEvenMapsThroughTheOracleDialect(Distribution ladle)
      throws Exception {
    Path standIn = Path.of("../dialect-oracle/target/test-classes").toAbsolutePath();
    Path libraries = Files.createDirectories(folder.resolve("plugins/dialect-oracle"));
    Path h2 =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Files.copy(h2, libraries.resolve("h2.jar"));
    Examples.tool(
        "jar",
        "cf",
        libraries + "/stand-in.jar",
        "-C",
        standIn.toString(),
        "io/ladle/dialect/oracle/standin");
    Path driver =
        Files.writeString(
            folder.resolve("OracleDriver.java"),
            """
            package oracle.jdbc;
            public class OracleDriver extends io.ladle.dialect.oracle.standin.StandInDriver {}
            """);
    Examples.jar(libraries.resolve("driver.jar"), driver, standIn.toString());
    try (var jars =
        Files.newDirectoryStream(ladle.home().resolve("plugins"), "dialect-oracle*.jar")) {
      Files.copy(jars.iterator().next(), folder.resolve("plugins/oracle.jar"));
    }
    String url = "jdbc:oracle:stand-in:" + folder + "/school";
    fill(standIn, url);
    OwnStaging.configure(folder);

    String log =
        Examples.command(
                ladle, folder, ".", "Students", "-Dladle.plugins.dir=plugins", url, "app", "out")
            .with("DB_PASSWORD", "unused")
            .run()
            .succeeded()
            .err();

    assertThat(log).contains("dialect=oracle", "consistency=snapshot");
    List<List<String>> parts = LocalJobs.parts(folder.resolve("out"));
    assertThat(parts).hasSize(10).allSatisfy(part -> assertThat(part).hasSizeBetween(100, 101));
    assertThat(parts.stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 1005)
                .mapToObj(i -> "s%s\t2020-09-01 08:30:%02d".formatted(i % 9, i % 60))
                .toList());
  }

  private static void fill(Path standIn, String url) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {standIn.toUri().toURL()})) {
      Driver driver =
          loader
              .loadClass("io.ladle.dialect.oracle.standin.StandInDriver")
              .asSubclass(Driver.class)
              .getConstructor()
              .newInstance();
      try (Connection connection =
          ContextLoader.with(loader, () -> driver.connect(url, new Properties()))) {
        connection
            .createStatement()
            .execute("CREATE TABLE student (name VARCHAR2(20), enrolled DATE)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO student VALUES (?, ?)");
        for (int i = 1; i <= 1005; i++) {
          insert.setString(1, "s" + i % 9);
          insert.setObject(2, LocalDateTime.of(2020, 9, 1, 8, 30, i % 60));
          insert.executeUpdate();
        }
      }
    }
  }
}
