package io.ladle.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Runs jobs between the files of one folder, on the real engine. Keys are JSON in which a backtick
 * stands for a double quote.
 */
public record FileJobs(Path folder) {

  private Engine engine() {
    return new Engine(new Configuration(), Extensions.of());
  }

  public Path save(String name, String text) throws IOException {
    return save(name, text.getBytes(UTF_8));
  }

  public Path save(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), bytes);
  }

  /** The text of a job. Each of its parts starts with a path in the folder, up to any comma. */
  public String job(String source, String sink, String top) {
    return "{`source`: %s, `sink`: %s%s}"
        .formatted(part(source), part(sink), top.isEmpty() ? "" : ", " + top)
        .replace('`', '"');
  }

  private String part(String keys) {
    return "{`type`: `file`, `path`: `" + folder + "/" + keys.replaceFirst("(?=,)|$", "`") + "}";
  }

  public JobReport run(String source, String sink) {
    return run(source, sink, "");
  }

  public JobReport run(String source, String sink, String top) {
    Engine engine = engine();
    return engine.run(engine.parse(job(source, sink, top)));
  }

  /** Whether a job's sink holds what its source gives. */
  public boolean verify(String source, String sink) {
    Engine engine = engine();
    JobSpec job =
        engine
            .parser(Variables.of(Map.of()))
            .withoutSinkCheck()
            .parse(JobJson.read(job(source, sink, "").getBytes(UTF_8)), "job");
    return engine.verify(job, progress -> {}, new Cancellation()).get(0).equal();
  }

  public TablePlan plan(String source, String top) {
    Engine engine = engine();
    return engine.plan(engine.parse(job(source, "unwritten", top)));
  }

  /** Each column that a source gives, as its name and type. */
  public List<String> columns(String source) {
    return plan(source, "").sourceSchema().columns().stream()
        .map(column -> column.name() + " " + column.type())
        .toList();
  }

  /** Each row that a source gives, as its values with bars between. */
  public List<String> rows(String source) {
    return rows(source, "");
  }

  public List<String> rows(String source, String top) {
    Engine engine = engine();
    return engine
        .preview(engine.parse(job(source, "unwritten", top)), Integer.MAX_VALUE, new Cancellation())
        .rows()
        .stream()
        .map(row -> row.stream().map(cell -> cell.orElse("NULL")).collect(Collectors.joining("|")))
        .toList();
  }

  /** The files under a path of the folder, with each run's id spelt as RUN. */
  public List<String> tree(String name) throws IOException {
    Path root = folder.resolve(name);
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
          .filter(path -> Files.isRegularFile(path) || isEmptyFolder(path))
          .map(path -> root.relativize(path).toString().replaceAll("-[a-z0-9]{16}", "-RUN"))
          .sorted()
          .toList();
    }
  }

  private static boolean isEmptyFolder(Path path) {
    return path.toFile().list().length == 0;
  }
}
