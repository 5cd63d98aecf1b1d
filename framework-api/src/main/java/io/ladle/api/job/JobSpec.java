package io.ladle.api.job;

import io.ladle.api.connector.Risk;
import io.ladle.api.option.Options;
import java.util.Collections;
import java.util.LinkedHashMap;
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
 * @param each the tables that have keys of their own, by their entry in {@code tables.each}
 * @param only the names or patterns of the tables that a run takes, or none for all
 * @param fullRefresh whether a run forgets its positions and replaces its targets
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
    int retries,
    Map<String, Parts> each,
    List<String> only,
    boolean fullRefresh) {

  /** The retries of a job that does not set them. */
  public static final int DEFAULT_RETRIES = 2;

  public JobSpec {
    transforms = List.copyOf(transforms);
    hadoop = Map.copyOf(hadoop);
    allow = Set.copyOf(allow);
    each = Collections.unmodifiableMap(new LinkedHashMap<>(each));
    only = List.copyOf(only);
  }

  /** This job under another name, with other keys for its source and its sink. */
  public JobSpec with(String otherName, Options sourceKeys, Options sinkKeys) {
    return copy(
        otherName, parts().withSource(sourceKeys).withSink(sinkKeys), each, only, fullRefresh);
  }

  /** This job with other parts, for itself and for the tables that have their own. */
  public JobSpec withParts(Parts common, Map<String, Parts> byTable) {
    return copy(name, common, byTable, only, fullRefresh);
  }

  /** This job, for runs that take only the tables with these names or patterns. */
  public JobSpec withOnly(List<String> tables) {
    return copy(name, parts(), each, tables, fullRefresh);
  }

  /** This job, for runs that do or do not forget its positions and replace its targets. */
  public JobSpec withFullRefresh(boolean refresh) {
    return copy(name, parts(), each, only, refresh);
  }

  private JobSpec copy(
      String called,
      Parts common,
      Map<String, Parts> byTable,
      List<String> tables,
      boolean refresh) {
    return new JobSpec(
        called,
        common.source(),
        common.transforms(),
        common.sink(),
        tasks,
        rejects,
        limits,
        state,
        hadoop,
        allow,
        retries,
        byTable,
        tables,
        refresh);
  }

  /** The parts of a table that has none of its own. */
  public Parts parts() {
    return new Parts(source, transforms, sink);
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
   * The way of one table's rows, with all its keys: those of the job, and its own over them.
   *
   * @param source where the rows come from
   * @param transforms what is done to them, in order
   * @param sink where they go
   */
  public record Parts(Part source, List<Part> transforms, Part sink) {

    public Parts {
      transforms = List.copyOf(transforms);
    }

    public Parts withSource(Options keys) {
      return new Parts(new Part(source.type(), keys), transforms, sink);
    }

    public Parts withSink(Options keys) {
      return new Parts(source, transforms, new Part(sink.type(), keys));
    }
  }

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
