package io.ladle;

/**
 * How to reach a database. It opens no connection, and is immutable: each method returns a copy.
 */
public final class Database {

  private final Keys keys;

  private Database(Keys keys) {
    this.keys = keys;
  }

  /** The database at a JDBC URL, whose start picks the dialect. */
  public static Database at(String url) {
    return new Database(Keys.NONE.with("url", url));
  }

  /** With the account's name. */
  public Database user(String user) {
    return new Database(keys.with("user", user));
  }

  /** With the account's password, which reaches no log, report or job configuration. */
  public Database password(String password) {
    return new Database(keys.with("password", password));
  }

  /** With one more property for the JDBC driver. */
  public Database property(String name, String value) {
    return new Database(keys.within("properties", name, value));
  }

  Keys keys() {
    return keys;
  }
}
