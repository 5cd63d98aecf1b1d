package io.ladle.internal.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.io.IOException;
import java.nio.file.Path;

/** PostgreSQL with its default durability, and room to keep the tables in memory. */
record Postgres(ServerProcess server, Path psql) implements BenchDatabase {

  static Postgres start(Tools tools, Path home) throws IOException {
    ServerProcess.Recipe recipe =
        new ServerProcess.Recipe() {
          @Override
          public Command initialise(Path data, Path passwordFile) throws IOException {
            return Command.of(tools.program(Tool.POSTGRES, "initdb"), "--pgdata=" + data)
                .and("--encoding=UTF8", "--locale=C.UTF-8", "--auth=scram-sha-256")
                .and("--username=" + ServerProcess.NAME, "--pwfile=" + passwordFile);
          }

          @Override
          public Command serve(Path data, int port) throws IOException {
            return Command.of(tools.program(Tool.POSTGRES, "postgres"), "-D", data)
                .and("-h", ServerProcess.HOST, "-p", port, "-k", "")
                .and("--shared_buffers=1GB", "--max_wal_size=8GB", "--wal_level=logical");
          }

          @Override
          public String ready() {
            return "ready to accept connections";
          }
        };
    Postgres postgres =
        new Postgres(
            ServerProcess.start(DatabaseKind.POSTGRES, home, recipe),
            tools.program(Tool.POSTGRES, "psql"));
    String find = "SELECT 1 FROM pg_database WHERE datname = '" + ServerProcess.NAME + "'";
    if (postgres.client(find).and("--dbname=postgres").run().isEmpty()) {
      postgres.client("CREATE DATABASE " + ServerProcess.NAME).and("--dbname=postgres").run();
    }
    return postgres;
  }

  @Override
  public Command client(String sql) {
    return Command.of(psql, "--no-psqlrc", "--quiet", "--tuples-only", "--no-align")
        .and(
            "--host=" + ServerProcess.HOST,
            "--port=" + server.port(),
            "--username=" + ServerProcess.NAME)
        .and("--command=" + sql)
        .with("PGPASSWORD", server.password());
  }

  @Override
  public Command dump(String query, Path file) {
    return client("\\copy (" + query + ") TO STDOUT (FORMAT csv, HEADER)").into(file);
  }

  @Override
  public Layout dumpLayout() {
    return Layout.CSV;
  }

  @Override
  public Command load(Path file, String table, Shape shape) {
    return client("\\copy %s FROM %s (FORMAT csv, HEADER)".formatted(table, Layout.literal(file)));
  }

  @Override
  public void drop(String table) throws IOException {
    client("SET client_min_messages = warning; DROP TABLE IF EXISTS " + table).run();
  }

  @Override
  public void create(String table, Shape shape) throws IOException {
    drop(table);
    client("CREATE TABLE " + table + shape.definition(GeneratedColumn::type)).run();
  }

  @Override
  public void settle() throws IOException {
    client("CHECKPOINT").run();
  }

  /** Fills the table named {@code into} with the given table's rows. */
  void generate(GeneratedTable table, String into) throws IOException {
    String rows =
        (resource("seeds") + resource(table.shape().name()))
            .replace(":first", Long.toString(table.first()))
            .replace(":last", Long.toString(table.last()));
    client("INSERT INTO " + into + "\n" + rows).run();
    client("VACUUM (FREEZE, ANALYZE) " + into).run();
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Postgres.class, name + ".sql"), UTF_8);
  }
}
