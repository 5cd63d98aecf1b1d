package io.ladle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.RunOutcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One job's metrics in Prometheus's text format, as node_exporter's textfile collector reads it.
 * The totals and the time of the last success carry over from the file, so they outlast the
 * process.
 */
public final class MetricsFile {

  private enum Metric {
    LAST_RUN_SUCCESS("1 if the last run succeeded, else 0."),
    LAST_RUN_TIMESTAMP_SECONDS("When the last run ended."),
    LAST_RUN_DURATION_SECONDS("How long the last run took."),
    LAST_RUN_ROWS_WRITTEN("The rows that the target took in the last run."),
    LAST_SUCCESS_TIMESTAMP_SECONDS("When the last successful run ended."),
    SOURCE_TIMESTAMP_SECONDS("The target has all that the source had by this time."),
    LAG_SECONDS("How long before the end of the last run that was."),
    RUNS_TOTAL("The runs that have ended, by status."),
    ROWS_READ_TOTAL("The rows that successful runs have read."),
    ROWS_WRITTEN_TOTAL("The rows that the target has taken from them."),
    ROWS_REJECTED_TOTAL("The rows that they have set aside.");

    private final String help;

    Metric(String help) {
      this.help = help;
    }

    String series() {
      return "ladle_" + name().toLowerCase(Locale.ROOT);
    }
  }

  private static final int LARGEST = 16 << 20;
  private static final Pattern SAMPLE =
      Pattern.compile(
          "(?s)(ladle_\\w+)\\{job_name=\"((?:[^\"\\\\]++|\\\\.)*+)\"(.*)} (-?[0-9]+(?:\\.[0-9]+)?)");

  private final Path file;
  private final Map<String, SortedMap<String, BigDecimal>> samples = new HashMap<>();
  private @Nullable String job;

  private MetricsFile(Path file) {
    this.file = file;
  }

  /**
   * Opens one, which is first written when a run is recorded.
   *
   * @throws IOException if it cannot be written, or holds anything but Ladle's metrics
   */
  public static MetricsFile open(Path file) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new IOException("cannot write " + file + "; name a file in a folder that exists");
    }
    MetricsFile metrics = new MetricsFile(file);
    if (Files.exists(file)
        && !(Files.isRegularFile(file) && Files.size(file) <= LARGEST && metrics.load())) {
      throw new IOException(
          file
              + " holds something else than Ladle's metrics, and would be replaced; name another file");
    }
    return metrics;
  }

  private boolean load() throws IOException {
    for (String line :
        Splitter.on('\n').omitEmptyStrings().split(new String(Files.readAllBytes(file), UTF_8))) {
      Matcher sample = SAMPLE.matcher(line);
      if (sample.matches()) {
        job = sample.group(2);
        series(sample.group(1)).put(sample.group(3), new BigDecimal(sample.group(4)));
      } else if (!line.matches("# (HELP|TYPE) ladle_.*")) {
        return false;
      }
    }
    return true;
  }

  /** Replaces the file, by a rename, with the metrics after a run. */
  public synchronized void record(RunOutcome run) throws IOException {
    String name = escape(run.name());
    if (!name.equals(job)) {
      samples.clear();
      job = name;
    }
    add(run);
  }

  /** Records a job that failed before its name was known, as the one that the file is about. */
  public synchronized void recordUnnamed(RunOutcome run) throws IOException {
    job = job == null ? escape(run.name()) : job;
    add(run);
  }

  private void add(RunOutcome run) throws IOException {
    BigDecimal ended = seconds(run.started().plus(run.elapsed()));
    boolean succeeded = run.report().isPresent();
    series(Metric.LAST_RUN_SUCCESS).put("", succeeded ? BigDecimal.ONE : BigDecimal.ZERO);
    series(Metric.LAST_RUN_TIMESTAMP_SECONDS).put("", ended);
    series(Metric.LAST_RUN_DURATION_SECONDS)
        .put("", BigDecimal.valueOf(run.elapsed().toMillis(), 3));
    count(Metric.RUNS_TOTAL, ",status=\"succeeded\"", succeeded ? 1 : 0);
    count(Metric.RUNS_TOTAL, ",status=\"failed\"", succeeded ? 0 : 1);
    series(Metric.LAST_RUN_ROWS_WRITTEN).replaceAll((labels, rows) -> BigDecimal.ZERO);
    if (succeeded) {
      JobReport report = run.report().get();
      series(Metric.LAST_SUCCESS_TIMESTAMP_SECONDS).put("", ended);
      series(Metric.SOURCE_TIMESTAMP_SECONDS).put("", seconds(run.started()));
      if (report.tables().isEmpty()) {
        addRows("", report);
      }
      report.tables().forEach(table -> addRows(",table=\"" + escape(table.name()) + "\"", table));
    }
    series(Metric.SOURCE_TIMESTAMP_SECONDS)
        .forEach((labels, seen) -> series(Metric.LAG_SECONDS).put(labels, ended.subtract(seen)));
    write();
  }

  private void addRows(String labels, JobReport table) {
    count(Metric.LAST_RUN_ROWS_WRITTEN, labels, table.rowsWritten());
    count(Metric.ROWS_READ_TOTAL, labels, table.rowsRead());
    count(Metric.ROWS_WRITTEN_TOTAL, labels, table.rowsWritten());
    count(Metric.ROWS_REJECTED_TOTAL, labels, table.rowsRejected());
  }

  private void count(Metric metric, String labels, long more) {
    series(metric).merge(labels, BigDecimal.valueOf(more), BigDecimal::add);
  }

  private SortedMap<String, BigDecimal> series(Metric metric) {
    return series(metric.series());
  }

  /** A metric's values, by the labels that follow the job's. */
  private SortedMap<String, BigDecimal> series(String name) {
    return samples.computeIfAbsent(name, first -> new TreeMap<>());
  }

  private void write() throws IOException {
    StringBuilder text = new StringBuilder();
    for (Metric metric : Metric.values()) {
      String name = metric.series();
      text.append(
          "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n"
              .formatted(name, metric.help, name.endsWith("_total") ? "counter" : "gauge"));
      series(metric)
          .forEach(
              (labels, value) ->
                  text.append(
                      "%s{job_name=\"%s\"%s} %s\n"
                          .formatted(name, job, labels, value.toPlainString())));
    }
    Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID());
    try {
      Files.writeString(draft, text);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static BigDecimal seconds(Instant time) {
    return BigDecimal.valueOf(time.toEpochMilli(), 3);
  }

  private static String escape(String label) {
    return label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
