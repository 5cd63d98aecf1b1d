package io.ladle.internal.cli;

import io.ladle.Ladle;
import io.ladle.api.InvalidJobException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A database or a path, as one word of a command line. */
record Place(String text) {
  private static final String SECRET = "(?is)[\\w.]*(password|passwd|pwd|secret|token)\\d?";

  /** Settings as libpq, ODBC and .NET take them. A partition's folder, host=a, has only one. */
  private static final String SETTINGS =
      "(?is)(?=.*[\\s;]\\w[\\w ]*=)(.*[\\s;])?"
          + "(host|hostaddr|dbname|server|database|data source|dsn|password|pwd)\\s*=.*";

  /**
   * The place that a word names.
   *
   * @param label the word's name in the command's usage
   */
  static Place of(String label, String text) {
    if (!isDatabase(text) && text.matches(SETTINGS)) {
      throw new InvalidJobException(
          label,
          "is a connection string; write it as a URI, such as postgres://USER@HOST/DATABASE");
    }
    return new Place(text);
  }

  /** A JDBC URL, a database's URI or {@code @NAME}. Other schemes are file systems. */
  static boolean isDatabase(String text) {
    return text.matches("(?is)@.*|jdbc:.*|(postgres|postgresql|mysql|mariadb)://.*");
  }

  boolean isDatabase() {
    return isDatabase(text);
  }

  /** The keys of a source or sink that is here. */
  Map<String, Object> keys() {
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("type", isDatabase() ? "jdbc" : "file");
    if (text.startsWith("@")) {
      keys.put("connection", text.substring(1));
    } else {
      keys.put(isDatabase() ? "url" : "path", text);
    }
    return keys;
  }

  /** Whether a key or parameter holds a secret itself, and not just a reference to one. */
  static boolean isSecret(String name, Object value) {
    return name.matches(SECRET) && !value.toString().matches("\\$\\{[^}]*}");
  }

  /** The text with no password, or a reference in its place if one cannot be taken out. */
  String withoutSecrets() {
    if (!isDatabase() || text.startsWith("@")) {
      return text;
    }
    String[] parts =
        text.replaceFirst(
                "(?s)^([\\w:+]+//[^:/?\\[]*):(?!\\d+[/?,;]|\\$\\{[^}]*}@).*?@(?=[^@/?]*(/[^@?]*)?(\\?|$))",
                "$1@")
            .replaceFirst("(?is)^(jdbc:\\w+:\\w+:[^/@:]+)/(?!\\$\\{).*@", "$1@")
            .split("\\?", 2);
    String address = withoutSecrets(parts[0], ";");
    String parameters = parts.length == 1 ? "" : withoutSecrets(parts[1], "&");
    String bare = address + (parameters.isEmpty() ? "" : "?" + parameters);
    return bare.contains("${") || Ladle.redactor().redact(bare).equals(bare)
        ? bare
        : "${env:DATABASE_URL}";
  }

  private static String withoutSecrets(String pairs, String separator) {
    return Stream.of(pairs.split(separator, -1))
        .filter(
            pair -> !pair.contains("=") || !isSecret(pair.split("=", 2)[0], pair.split("=", 2)[1]))
        .collect(Collectors.joining(separator));
  }

  @Override
  public String toString() {
    return withoutSecrets();
  }
}
