package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, Server> SERVERS = new HashMap<>();
  private static final AtomicInteger SESSIONS = new AtomicInteger();

  private final String name;
  private final Server server;
  private final int session = SESSIONS.incrementAndGet();

  private Spark(String name, String... options) {
    this.name = name;
    synchronized (SERVERS) {
      server = SERVERS.computeIfAbsent(name, absent -> Server.start(name, options));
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
    JsonNode answer = server.ask(session, sql);
    if (answer.has("error")) {
      throw new AssertionError(name + " refused " + sql + "\n" + answer.get("error").asText());
    }
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode row : answer.get("rows")) {
      List<String> values = new ArrayList<>();
      row.forEach(value -> values.add(value.textValue()));
      rows.add(values);
    }
    return rows;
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
    JsonNode answer = server.ask(session, sql);
    assertThat(answer.has("error")).as("%s refuses %s, but gave %s", name, sql, answer).isTrue();
    return answer.get("error").asText();
  }

  @Override
  public String toString() {
    return name;
  }

  private record Server(Process process, Writer requests, BufferedReader answers, Path log) {
    static Server start(String name, String... options) {
      try {
        Path folder = Neighbour.newFolder(name);
        Path log = folder.resolve("spark.log");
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
        Process process = builder.directory(folder.toFile()).redirectError(log.toFile()).start();
        return new Server(
            process,
            process.outputWriter(StandardCharsets.UTF_8),
            process.inputReader(StandardCharsets.UTF_8),
            log);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    synchronized JsonNode ask(int session, String sql) {
      CompletableFuture<Void> answered = new CompletableFuture<>();
      answered
          .orTimeout(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS)
          .exceptionally(
              hung -> {
                process.destroyForcibly();
                return null;
              });
      try {
        requests.write(JSON.writeValueAsString(Map.of("session", session, "sql", sql)) + "\n");
        requests.flush();
        String answer = answers.readLine();
        assertThat(answer).as("Spark's answer to %s; see %s", sql, log).isNotNull();
        return JSON.readTree(answer);
      } catch (IOException e) {
        throw new UncheckedIOException("Spark has ended; see " + log, e);
      } finally {
        answered.complete(null);
      }
    }
  }
}
