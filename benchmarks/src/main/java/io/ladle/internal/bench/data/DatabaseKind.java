package io.ladle.internal.bench.data;

/** A kind of database. */
public enum DatabaseKind {
  POSTGRES("postgres", "PostgreSQL", "postgresql"),
  MYSQL("mysql", "MySQL", "mysql");

  private final String id;
  private final String title;
  private final String scheme;

  DatabaseKind(String id, String title, String scheme) {
    this.id = id;
    this.title = title;
    this.scheme = scheme;
  }

  public String id() {
    return id;
  }

  public String title() {
    return title;
  }

  /** Its name in a URL. */
  public String scheme() {
    return scheme;
  }
}
