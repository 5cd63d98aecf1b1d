package io.ladle.internal.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options of a command that takes a database in place of a job, or lays one over a job's. */
final class DatabaseFlags {
  private final Map<String, Object> keys = new LinkedHashMap<>();

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Give a value to a variable in the job.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(names = "--url", paramLabel = "URL", description = "The JDBC URL.")
  void url(String url) {
    keys.put("url", url);
  }

  @Option(names = "--user", paramLabel = "NAME", description = "The account's name.")
  void user(String user) {
    keys.put("user", user);
  }

  @Option(
      names = "--password",
      paramLabel = "TEXT",
      description = "Its password, best given by reference as in a job.")
  void password(String password) {
    keys.put("password", password);
  }

  /** The keys of a {@code jdbc} source that were given. */
  Map<String, Object> keys() {
    return keys;
  }

  Map<String, String> variables() {
    return variables;
  }
}
