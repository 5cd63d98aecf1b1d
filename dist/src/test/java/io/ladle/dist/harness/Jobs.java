package io.ladle.dist.harness;

import io.ladle.testkit.TestDatabase;

/** Parts of job files. */
public final class Jobs {
  private Jobs() {}

  /** A jdbc source or sink on the database, with more keys as JSON. */
  public static String jdbc(TestDatabase database, String keys) {
    return """
        {"type": "jdbc", "url": "%s", "user": "%s", "password": "%s", %s}"""
        .formatted(database.url(), database.user(), database.password(), keys);
  }

  /**
   * The keys of a PostgreSQL source whose tasks call a function before the rows with these ids.
   * Planning, which samples the rows through the same filter, does not call it.
   */
  public static String calling(String function, String table, String ids) {
    return """
        "table": "%s",
        "where": "CASE WHEN id IN (%s) AND current_query() ~ '^COPY' THEN %s() ELSE true END"
        """
        .formatted(table, ids, function);
  }

  /** A file sink. */
  public static String file(String path, String format) {
    return """
        {"type": "file", "path": "%s", "format": "%s"}"""
        .formatted(path, format);
  }

  /** A job with default options. */
  public static String job(String source, String sink) {
    return "{\"source\": %s, \"sink\": %s}".formatted(source, sink);
  }

  /** A job with this many splits. */
  public static String job(String source, String sink, int tasks) {
    return "{\"source\": %s, \"sink\": %s, \"tasks\": %d}".formatted(source, sink, tasks);
  }
}
