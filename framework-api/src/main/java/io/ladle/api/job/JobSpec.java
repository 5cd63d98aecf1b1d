package io.ladle.api.job;

import io.ladle.api.connector.Risk;
import io.ladle.api.option.Options;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * A job whose keys have been checked and whose variables have been resolved.
 *
 * @param name what the job is called in reports and on the cluster
 * @param source where the rows come from
 * @param transforms what is done to them, in order
 * @param sink where they go
 * @param tasks the number of splits, if the job sets it
 * @param rejects where bad rows go, if they are allowed
 * @param limits what the job may ask of its source and sink
 * @param state the folder for incremental positions, if they are not kept with the sink
 * @param hadoop properties laid over Hadoop's configuration
 * @param allow the risks that the job takes
 * @param retries how often a job in one process tries again after a fault that may pass
 */
public record JobSpec(
    String name,
    Part source,
    List<Part> transforms,
    Part sink,
    OptionalInt tasks,
    Optional<Rejects> rejects,
    Limits limits,
    Optional<String> state,
    Map<String, String> hadoop,
    Set<Risk> allow,
    int retries) {

  /** The retries of a job that does not set them. */
  public static final int DEFAULT_RETRIES = 2;

  public JobSpec {
    transforms = List.copyOf(transforms);
    hadoop = Map.copyOf(hadoop);
    allow = Set.copyOf(allow);
  }

  /** This job under another name, with other keys for its source and its sink. */
  public JobSpec with(String otherName, Options sourceKeys, Options sinkKeys) {
    return new JobSpec(
        otherName,
        new Part(source.type(), sourceKeys),
        transforms,
        new Part(sink.type(), sinkKeys),
        tasks,
        rejects,
        limits,
        state,
        hadoop,
        allow,
        retries);
  }

  /** Leaves out the Hadoop properties' values, which may be secret. */
  @Override
  public String toString() {
    return "JobSpec[" + name + ", " + source + ", " + transforms + ", " + sink + "]";
  }

  /**
   * One extension, as the job sets it up.
   *
   * @param type the extension's {@linkplain io.ladle.api.Pluggable#name name}
   * @param options its keys
   */
  public record Part(String type, Options options) {}

  /**
   * Leave to set bad rows aside.
   *
   * @param max the most that the whole job may have
   * @param path the folder for them and their reasons
   */
  public record Rejects(int max, String path) {}

  /**
   * Bounds that protect a server.
   *
   * @param connections the most connections to the source at once, and as many to the sink
   * @param rowsPerSecond the most rows that all tasks together read in a second
   */
  public record Limits(OptionalInt connections, OptionalInt rowsPerSecond) {}
}
