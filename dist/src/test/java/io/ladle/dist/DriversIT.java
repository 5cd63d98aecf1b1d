package io.ladle.dist;

import static io.ladle.dist.harness.Jobs.file;
import static io.ladle.dist.harness.Jobs.jdbc;
import static io.ladle.dist.harness.Jobs.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import io.ladle.dist.harness.Cluster;
import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.JarMaker;
import io.ladle.dist.harness.OracleStandIn;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import org.hsqldb.jdbc.JDBCDriver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Each plugin has its own driver, and a jar that is dropped in replaces or supplies it. */
@ExtendWith(Shared.class)
@ResourceLock(Cluster.LOCK)
class DriversIT {
  private static final String DRIVER =
      """
      package acme;
      public class Driver { public static String version() { return "%s"; } }""";

  @TempDir Path dir;

  @Test
  void twoConnectorsHaveTheirOwnVersionsOfOneDriverClass(Distribution ladle) throws Exception {
    stubs(ladle).run().succeeded();

    assertThat(dir.resolve("seen")).hasContent(seen("1", "2"));
  }

  @Test
  @Tag("yarn")
  void aClustersContainersGetEachConnectorsOwnOrDroppedInDriver(Distribution ladle, Cluster cluster)
      throws Exception {
    new JarMaker(dir)
        .source("Driver", DRIVER.formatted("3"))
        .write(dir.resolve("plugins/stub-source/driver-3.jar"));

    stubs(ladle).with("HADOOP_CONF_DIR", cluster.confDir()).run().succeeded();

    assertThat(dir.resolve("seen")).hasContent(seen("3", "2"));
  }

  private static String seen(String source, String sink) {
    return "source planned with %1$s, read with %1$s; sink planned with %2$s, wrote with %2$s, published with %2$s"
        .formatted(source, sink);
  }

  /** A job whose source brings version 1 of the driver, and whose sink brings version 2. */
  private Command stubs(Distribution ladle) throws IOException {
    stub("stub-source", "StubSource", "1");
    stub("stub-sink", "StubSink", "2");
    String sink = "{\"type\": \"stub\", \"path\": \"" + dir.resolve("seen") + "\"}";
    return ladle.job(dir, job("{\"type\": \"stub\"}", sink), "--plugins", "plugins");
  }

  private void stub(String id, String name, String version) throws IOException {
    new JarMaker(dir)
        .source("Driver", DRIVER.formatted(version))
        .source(
            name,
            Resources.toString(
                Resources.getResource(DriversIT.class, "stubs/" + name + ".java"), UTF_8))
        .plugin(id, "acme." + name)
        .write(dir.resolve("plugins/" + id + ".jar"));
  }

  @Test
  void anOlderPostgresDriverThatIsDroppedInDoesTheReading(Distribution ladle) throws Exception {
    Path driver = Path.of(System.getProperty("ladle.olderDriver"));
    Files.copy(driver, Files.createDirectory(dir.resolve("plugins")).resolve("pgjdbc.jar"));
    String rows =
        "SELECT g, repeat(md5(g::text), 1 + g % 1000 * 3) FROM generate_series(1, 2000) s(g)";
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute("CREATE TABLE t AS " + rows);

      ladle
          .job(
              dir,
              job(jdbc(database, "\"table\": \"t\""), file("out", "parquet"), 2),
              "--plugins",
              "plugins")
          .with("LADLE_OPTS", "-Xlog:class+load:file=classes.log")
          .run()
          .succeeded();
    }

    assertThat(Files.readAllLines(dir.resolve("classes.log")))
        .filteredOn(line -> line.matches(".* org\\.postgresql\\.\\S+ source: file:.*"))
        .anyMatch(line -> line.contains("CopyOut"))
        .allMatch(line -> line.endsWith("/pgjdbc.jar"));
    assertThat(Sql.inDuckDb(Sql.difference("FROM '" + dir + "/out/part-*.parquet'", rows)))
        .isZero();
  }

  @Test
  void anyDriverThatIsDroppedInLoadsAndReadsItsDatabase(Distribution ladle) throws Exception {
    String url = "jdbc:hsqldb:file:" + dir.resolve("db");
    Files.writeString(dir.resolve("in.csv"), "Id,Price\n1,2.50\n2,\n");
    Path plugins = Files.createDirectory(dir.resolve("plugins"));
    Command load = ladle.ladle(dir, "copy", "in.csv", url, "--table", "t", "--plugins", "plugins");
    assertThat(load.run().exited(2).err()).contains("JDBC driver", "plugins/");

    Files.copy(
        Path.of(JDBCDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI()),
        plugins.resolve("hsqldb.jar"));
    load.run().succeeded();
    ladle
        .ladle(dir, "copy", url, "out.csv", "--table", "t", "--plugins", "plugins")
        .run()
        .succeeded();

    assertThat(dir.resolve("out.csv")).hasContent("ID,PRICE\n1,2.50\n2,\n");
    try (Connection connection = DriverManager.getConnection(url + ";shutdown=true")) {
      assertThat(InProcess.column(connection, "SELECT SUM(price) FROM t")).containsExactly("2.50");
    }
  }

  @Test
  void aPluginThatHasNoDriverSaysWhereToPutOneAndThenUsesIt(Distribution ladle) throws Exception {
    OracleStandIn oracle = new OracleStandIn(Files.createDirectory(dir.resolve("oracle")));
    Path own = dir.resolve("own");
    new Command(dir, "cp", "-R", ladle.home().toString(), own.toString()).run().succeeded();
    MoreFiles.deleteDirectoryContents(
        own.resolve("plugins/dialect-oracle"), RecursiveDeleteOption.ALLOW_INSECURE);
    oracle.execute("CREATE TABLE t (id NUMBER(9))", "INSERT INTO t VALUES (7)");
    Files.writeString(
        dir.resolve("job.json"), job(oracle.jdbc("\"table\": \"t\""), file("out", "parquet")));
    Command run =
        new Command(dir, own.resolve("bin/ladle").toString(), "run", "job.json")
            .with("XDG_CACHE_HOME", dir.resolve("cache"));

    assertThat(run.run().exited(1).err())
        .contains("oracle.jdbc.OracleDriver", "plugins/dialect-oracle/");
    new Command(dir, "cp", "-R", oracle.plugins().toString(), own.toString()).run().succeeded();
    run.run().succeeded();

    assertThat(Sql.inDuckDb("SELECT sum(id) FROM '" + dir + "/out/part-*.parquet'")).isEqualTo(7);
  }
}
