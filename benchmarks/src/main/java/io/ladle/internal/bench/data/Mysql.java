package io.ladle.internal.bench.data;

import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Tool;
import io.ladle.internal.bench.process.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** MySQL with InnoDB's default durability, no binary log, and room to keep the tables in memory. */
record Mysql(ServerProcess server, Path mysql) implements BenchDatabase {

  static Mysql start(Tools tools, Path home) throws IOException {
    Command mysqld = Command.of(tools.program(Tool.MYSQL, "mysqld"), "--no-defaults");
    ServerProcess.Recipe recipe =
        new ServerProcess.Recipe() {
          @Override
          public Command initialise(Path data, Path passwordFile) throws IOException {
            String setup =
                """
                CREATE DATABASE %1$s;
                CREATE USER %1$s IDENTIFIED BY '%2$s';
                GRANT ALL ON *.* TO %1$s;
                """
                    .formatted(ServerProcess.NAME, Files.readString(passwordFile));
            Path file = Files.writeString(home.resolve("setup.sql"), setup);
            return mysqld.and("--initialize", "--datadir=" + data, "--init-file=" + file);
          }

          @Override
          public Command serve(Path data, int port) {
            return mysqld
                .and("--datadir=" + data, "--bind-address=" + ServerProcess.HOST, "--port=" + port)
                .and("--socket=socket", "--loose-mysqlx=OFF", "--skip-name-resolve")
                // Without TLS, as PostgreSQL is: the clients differ in whether they would use it.
                .and("--tls-version=", "--skip-log-bin", "--local-infile=ON")
                .and("--innodb-buffer-pool-size=4G", "--innodb-redo-log-capacity=2G")
                .and("--innodb-buffer-pool-load-at-startup=OFF");
          }

          @Override
          public String ready() {
            return "ready for connections";
          }
        };
    Mysql started =
        new Mysql(
            ServerProcess.start(DatabaseKind.MYSQL, home, recipe),
            tools.program(Tool.MYSQL, "mysql"));
    // After one full login the server caches the password, and no other client needs its key.
    started.client("SELECT 1").and("--get-server-public-key").run();
    return started;
  }

  @Override
  public Command client(String sql) {
    return Command.of(mysql, "--no-defaults", "--no-login-paths", "--batch", "--skip-column-names")
        .and(
            "--host=" + ServerProcess.HOST,
            "--port=" + server.port(),
            "--user=" + ServerProcess.NAME)
        .and(
            "--database=" + ServerProcess.NAME,
            "--default-character-set=utf8mb4",
            "--execute=" + sql)
        .with("MYSQL_PWD", server.password());
  }

  @Override
  public Command dump(String query, Path file) {
    return client(query).and("--quick").into(file);
  }

  @Override
  public Layout dumpLayout() {
    return Layout.TABS;
  }

  @Override
  public Command load(Path file, String table, Shape shape) {
    // LOAD DATA would take an empty field as zero or the empty string.
    List<String> nulls =
        shape.columns().stream()
            .filter(GeneratedColumn::nullable)
            .map(column -> "%1$s = NULLIF(@%1$s, '')".formatted(column.name()))
            .toList();
    String sql =
        """
        LOAD DATA LOCAL INFILE %s INTO TABLE %s CHARACTER SET utf8mb4 \
        FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES (%s) %s\
        """
            .formatted(
                Layout.literal(file),
                table,
                shape.list(column -> (column.nullable() ? "@" : "") + column.name()),
                nulls.isEmpty() ? "" : "SET " + String.join(", ", nulls));
    return client(sql).and("--local-infile");
  }

  @Override
  public void create(String table, Shape shape) throws IOException {
    drop(table);
    String columns = shape.definition(column -> column.type().replace("timestamp", "datetime"));
    client("CREATE TABLE " + table + columns).run();
  }

  @Override
  public void settle() {
    // Only a load dirties pages, and they go when its table is dropped.
  }
}
