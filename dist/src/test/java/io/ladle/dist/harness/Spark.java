package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A session of Spark SQL, with its own settings, views and catalogs. Each version runs in one
 * process, in local mode on loopback, from its first use until this JVM ends.
 *
 * <p>A session starts in UTC. Its JVM has another zone, to show values that depend on it. Values
 * come back as Spark casts them to text, but bytes in hexadecimal and nested ones as JSON.
 */
public final class Spark {
  private static final Map<String, SqlProcess> SERVERS = new HashMap<>();
  private static final AtomicInteger SESSIONS = new AtomicInteger();

  private final String name;
  private final SqlProcess server;
  private final int session = SESSIONS.incrementAndGet();

  private Spark(String name, String... options) {
    this.name = name;
    synchronized (SERVERS) {
      server = SERVERS.computeIfAbsent(name, absent -> start(name, options));
    }
  }

  /** A new session of Spark 3.5, with Avro. */
  public static Spark v3() {
    return new Spark("spark-3.5");
  }

  /** A new session of Spark 4, with Avro and Iceberg. */
  public static Spark v4() {
    return new Spark(
        "spark-4",
        "-Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
  }

  /** Runs statements, such as {@code SET} or {@code CREATE TABLE}, which must succeed. */
  public Spark run(String... statements) {
    Stream.of(statements).forEach(this::rows);
    return this;
  }

  /** A query's rows, in which NULL is null. */
  public List<List<String>> rows(String sql) {
    return server.rows(request(sql));
  }

  /** The first column of a query's rows. */
  public List<String> column(String sql) {
    return rows(sql).stream().map(row -> row.get(0)).toList();
  }

  /** The query's one value. */
  public String value(String sql) {
    List<String> values = column(sql);
    assertThat(values).as("the rows of %s", sql).hasSize(1);
    return values.get(0);
  }

  /** The error, with its causes, of a statement that must fail. */
  public String error(String sql) {
    return server.error(request(sql));
  }

  @Override
  public String toString() {
    return name;
  }

  private Map<String, Object> request(String sql) {
    return Map.of("session", session, "sql", sql);
  }

  private static SqlProcess start(String name, String... options) {
    try {
      Path folder = Neighbour.newFolder(name);
      List<String> arguments = new ArrayList<>(List.of(options));
      Stream.of(
              "java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util",
              "java.util.concurrent java.util.concurrent.atomic sun.nio.ch sun.nio.cs",
              "sun.security.action sun.util.calendar")
          .flatMap(line -> Stream.of(line.split(" ")))
          .forEach(opened -> arguments.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
      Stream.of(
              "file.encoding=UTF-8",
              "user.timezone=America/St_Johns",
              "java.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")),
              "spark.master=local[1]",
              "spark.app.name=ladle-test",
              "spark.driver.host=127.0.0.1",
              "spark.driver.bindAddress=127.0.0.1",
              "spark.ui.enabled=false",
              "spark.sql.session.timeZone=UTC",
              "spark.sql.shuffle.partitions=1",
              "spark.sql.adaptive.enabled=false",
              "spark.sql.codegen.wholeStage=false")
          .forEach(property -> arguments.add("-D" + property));
      arguments.add(Neighbour.FOLDER.resolve("SparkServer.java").toString());
      ProcessBuilder builder = Neighbour.java(name, arguments);
      builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
      builder.environment().put("SPARK_LOCAL_HOSTNAME", "localhost");
      return new SqlProcess(name, builder, folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
