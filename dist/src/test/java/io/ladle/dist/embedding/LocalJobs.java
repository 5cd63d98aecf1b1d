package io.ladle.dist.embedding;

import io.ladle.Database;
import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.Sql;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;

/** What the tests of hand-written jobs on the local runner share. */
final class LocalJobs {

  private LocalJobs() {}

  static Database address(TestDatabase database) {
    return Database.at(database.url()).user(database.user()).password(database.password());
  }

  /** A configuration whose jobs keep their files in a folder, and are polled often. */
  static JobConf configuration(Path folder, TestDatabase database) {
    JobConf job = new JobConf();
    job.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
    job.set("mapreduce.jobtracker.staging.root.dir", folder.resolve("staging").toString());
    job.setInt("mapreduce.client.completion.pollinterval", 20);
    job.setInt("mapreduce.client.progressmonitor.pollinterval", 20);
    job.setInt("mapreduce.task.io.sort.mb", 1);
    job.set("fs.file.impl", "io.ladle.internal.runner.PlainLocalFileSystem");
    job.setBoolean("fs.file.impl.disable.cache", true);
    DBConfiguration.configureDB(
        job, "not.a.Driver", database.url(), database.user(), database.password());
    return job;
  }

  /** The lines of each part file, in the tasks' order. */
  static List<List<String>> parts(Path folder) throws IOException {
    List<List<String>> parts = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        if (file.getFileName().toString().startsWith("part-")) {
          parts.add(Files.readAllLines(file));
        }
      }
    }
    return parts;
  }

  /** Waits until no session but the asking one is left in a PostgreSQL database. */
  static void awaitNoConnections(TestDatabase database) throws Exception {
    Await.until(
        "the connections are closed",
        () ->
            Sql.number(
                    database,
                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                        + " AND backend_type = 'client backend'")
                == 1);
  }
}
