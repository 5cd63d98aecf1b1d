package io.ladle.internal.cli;

import io.ladle.JobReader;
import picocli.CommandLine.Option;

/** The flag of the commands that can run or plan a full refresh. */
final class RefreshFlag {

  @Option(
      names = "--full-refresh",
      description = "Forget the position, read all rows, and replace the target in one commit.")
  private boolean given;

  boolean isGiven() {
    return given;
  }

  /** A refresh changes the sink's keys, so the engine checks them after that. */
  JobReader setUp(JobReader reader) {
    return given ? reader.withoutSinkCheck() : reader;
  }
}
