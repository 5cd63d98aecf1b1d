package io.ladle.api;

import io.ladle.api.option.Options;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A job whose keys have been checked and whose variables have been resolved.
 *
 * @param name what the job is called in reports and on the cluster
 * @param source where the rows come from
 * @param sink where they go
 * @param tasks the number of splits, if the job sets it
 * @param hadoop properties laid over Hadoop's configuration
 */
public record JobSpec(
    String name, Part source, Part sink, OptionalInt tasks, Map<String, String> hadoop) {
  public JobSpec {
    hadoop = Map.copyOf(hadoop);
  }

  /** Leaves out the Hadoop properties' values, which may be secret. */
  @Override
  public String toString() {
    return "JobSpec[" + name + ", " + source + ", " + sink + "]";
  }

  /**
   * One extension, as the job sets it up.
   *
   * @param type the extension's {@linkplain Pluggable#name name}
   * @param options its keys
   */
  public record Part(String type, Options options) {}
}
