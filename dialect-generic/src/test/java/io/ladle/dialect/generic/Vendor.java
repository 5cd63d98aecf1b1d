package io.ladle.dialect.generic;

import java.nio.file.Path;

/** Four unlike engines, each of which runs in the test's process. */
enum Vendor {
  /** No savepoints, no SQLSTATE, and snapshots as its only isolation. */
  DUCKDB("jdbc:duckdb:%s.duckdb"),
  /** Names in upper case, table locks, and DDL that commits. */
  HSQLDB("jdbc:hsqldb:mem:%s"),
  /** No {@code java.time}, and short limits for text and decimals. */
  DERBY("jdbc:derby:memory:%s;create=true"),
  /** No schemas, and declared types that do not bind the values. */
  SQLITE("jdbc:sqlite:%s.db");

  static {
    System.setProperty("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
  }

  private final String url;

  Vendor(String url) {
    this.url = url;
  }

  String url(Path folder) {
    return url.formatted(folder.resolve("db"));
  }
}
