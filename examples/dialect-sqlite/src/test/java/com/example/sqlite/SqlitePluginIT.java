package com.example.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drops the built jar into a fresh copy of Ladle, as a user would. */
final class SqlitePluginIT {
  @TempDir Path folder;

  @Test
  void aTableImportsOnceTheJarIsInThePluginsFolder() throws Exception {
    run(0, "tar", "-xzf", System.getProperty("ladle.tarball"), "--strip-components=1");
    String url = "jdbc:sqlite:" + Files.createFile(folder.resolve("shop.db"));
    try (Connection connection = new SqliteDialect().connector().connect(url, new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE towns (id INTEGER PRIMARY KEY, name TEXT)");
      statement.execute("INSERT INTO towns VALUES (1, 'Zürich'), (2, NULL), (3, ''), (4, 'a,b')");
    }
    Files.writeString(
        folder.resolve("job.json"),
        """
        {"source": {"type": "jdbc", "url": "%s", "table": "towns"},
         "sink": {"type": "file", "path": "towns", "format": "csv"},
         "tasks": 2}
        """
            .formatted(url));
    String ladle = folder.resolve("bin/ladle").toString();
    assertThat(run(2, ladle, "run", "job.json")).contains("no plugin handles");

    Files.copy(Path.of(System.getProperty("plugin.jar")), folder.resolve("plugins/sqlite.jar"));
    run(0, ladle, "run", "job.json");

    List<List<String>> parts = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("towns"))) {
      for (Path file : files.sorted().toList()) {
        if (file.getFileName().toString().startsWith("part-")) {
          parts.add(Files.readAllLines(file));
        }
      }
    }
    assertThat(parts)
        .containsExactly(
            List.of("id,name", "1,Zürich", "2,"), List.of("id,name", "3,\"\"", "4,\"a,b\""));
  }

  private String run(int exit, String... command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().remove("HADOOP_CONF_DIR");
    builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(exit);
    return output;
  }
}
