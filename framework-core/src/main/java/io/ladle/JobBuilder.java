package io.ladle;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Risk;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.internal.spec.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Builds the specification that the job file with the same keys would give. Its strings are taken
 * as they are: {@code ${NAME}} is no variable here. It is not safe for threads.
 */
public final class JobBuilder {

  private final Function<Map<String, Object>, JobSpec> parser;
  private final List<Map<String, Object>> transforms = new ArrayList<>();
  private Keys keys;

  JobBuilder(From source, To sink, Function<Map<String, Object>, JobSpec> parser) {
    this.parser = parser;
    keys =
        Keys.NONE
            .with("source", Literals.plain(source.toPart()))
            .with("sink", Literals.plain(sink.toPart()));
  }

  /** Sets what the job is called in its report and on the cluster. */
  public JobBuilder name(String name) {
    return with("name", name);
  }

  /** Sets the number of splits. By default it follows the source's size. */
  public JobBuilder tasks(int tasks) {
    return with("tasks", tasks);
  }

  /** Sets how often a job in one process tries again after a fault that may pass; 2 by default. */
  public JobBuilder retries(int retries) {
    return with("retries", retries);
  }

  /** Adds a transform after the earlier ones, with the keys that it has in a job file. */
  public JobBuilder transform(String type, Map<String, ?> keys) {
    transforms.add(Literals.plain(new JobSpec.Part(type, Options.of(keys))));
    return with("transforms", List.copyOf(transforms));
  }

  /** Sets up to {@code max} bad rows aside in a folder, where the first would fail the job. */
  public JobBuilder rejects(int max, String path) {
    return with("rejects", Map.of("max", max, "path", path));
  }

  /** Allows at most this many connections to the source at once, and as many to the sink. */
  public JobBuilder maxConnections(int connections) {
    keys = keys.within("limits", "connections", connections);
    return this;
  }

  /** Lets all tasks together read at most this many rows in a second. */
  public JobBuilder maxRowsPerSecond(int rows) {
    keys = keys.within("limits", "rowsPerSecond", rows);
    return this;
  }

  /** Keeps incremental positions in a folder, where the sink would keep them. */
  public JobBuilder state(String path) {
    return with("state", path);
  }

  /** Takes these risks, where a run would stop before them. */
  public JobBuilder allow(Risk... risks) {
    return with("allow", Stream.of(risks).map(Risk::spelling).toList());
  }

  /** Lays one property over Hadoop's configuration, for this job alone. */
  public JobBuilder hadoop(String property, String value) {
    keys = keys.within("hadoop", property, value);
    return this;
  }

  /** Sets any key at the top of the job to a string, number, flag, list or map. */
  public JobBuilder with(String key, Object value) {
    keys = keys.with(key, value);
    return this;
  }

  /**
   * Checks the job. It connects to no database and changes nothing.
   *
   * @throws InvalidJobException with every fault, each under its path in a job file
   */
  public JobSpec build() {
    return parser.apply(Literals.escape(keys.asMap()));
  }
}
