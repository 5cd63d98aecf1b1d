package io.ladle.dist.hive;

import io.ladle.Ladle;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Hive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** Runs jobs in this JVM with the archive's plugins, on a new database of the shared Hive. */
final class HiveJobs implements AutoCloseable {
  final Hive hive = Hive.shared();
  final String database = hive.newDatabase();
  final Ladle ladle;
  private final Path folder;
  private int files;

  HiveJobs(Distribution distribution, Path folder) throws IOException {
    this.folder = folder;
    Configuration hadoop = new Configuration();
    hadoop.set("hive.metastore.uris", hive.metastore());
    hadoop.setInt("ladle.retries", 0);
    ladle = Ladle.openWithOnly(hadoop, List.of(distribution.home().resolve("plugins")));
  }

  /** The keys of a source of some CSV, in which a bar ends a line. Strings stand in backticks. */
  String csv(String text, String types) throws IOException {
    Path file = Files.writeString(folder.resolve("in" + files++ + ".csv"), text.replace('|', '\n'));
    return "`type`: `file`, `path`: `%s`, `header`: true, `types`: {%s}".formatted(file, types);
  }

  /** The keys of the table {@code t}, and more. */
  String table(String more) {
    return "`type`: `hive`, `table`: `%s.t`%s"
        .formatted(database, more.isEmpty() ? "" : ", " + more);
  }

  static String json(String source, String sink) {
    return "{`source`: {%s}, `sink`: {%s}}".formatted(source, sink).replace('`', '"');
  }

  JobSpec job(String source, String sink) {
    return ladle.parse(json(source, sink), Map.of());
  }

  JobReport run(String source, String sink) {
    return ladle.run(job(source, sink));
  }

  /** Loads CSV of strings into the table {@code t}. */
  JobReport load(String text, String keys) throws IOException {
    return run(csv(text, ""), table(keys));
  }

  /**
   * The rows of a statement on this database, in which {@code DB} names it, with bars between
   * values.
   */
  List<String> ask(String sql) {
    return hive.rows(sql.replace("DB.", database + ".").replace("IN DB", "IN " + database)).stream()
        .map(
            row ->
                row.stream()
                    .map(value -> value == null ? "NULL" : value)
                    .collect(Collectors.joining("|")))
        .toList();
  }

  Path location() {
    return hive.warehouse().resolve(database + ".db/t");
  }

  @Override
  public void close() {
    ladle.close();
  }
}
