package io.ladle.internal.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flags that go with any job. */
final class JobFlags {
  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Give a value to a variable in the job.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = "--allow",
      paramLabel = "NAME",
      split = ",",
      description = "Take a risk that a stop has named, as the job's key \"allow\" does.")
  private List<String> allow = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "TABLE",
      split = ",",
      description = "Of many tables, take just these; a pattern will do.")
  private List<String> only = new ArrayList<>();

  List<String> only() {
    return only;
  }

  Map<String, String> variables() {
    return variables;
  }

  /** A copy of a job, with the risks that the flags allow. */
  Map<String, Object> laidOver(Map<String, Object> job) {
    Map<String, Object> json = new LinkedHashMap<>(job);
    if (!allow.isEmpty()) {
      json.merge(
          "allow",
          allow,
          (own, flags) ->
              Stream.concat(
                      own instanceof List<?> names ? names.stream() : Stream.of(own),
                      allow.stream())
                  .toList());
    }
    return json;
  }
}
