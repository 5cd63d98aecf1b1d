package io.ladle.internal.jdbc.sink;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Puts off a transaction's checks of foreign keys in a database that cannot defer them, by turning
 * them off for a while and making up for that before the commit.
 */
final class ForeignKeyChecks {
  /** Statements to run. */
  @FunctionalInterface
  interface Work<E extends Exception> {
    void run() throws E, SQLException;
  }

  private final Link link;
  private final Set<ForeignKey> unchecked = new LinkedHashSet<>();

  ForeignKeyChecks(Link link) {
    this.link = link;
  }

  static boolean canBeSuspended(Link link) {
    return link.sql().checkForeignKeys(false).isPresent();
  }

  /** Does some work with no checks. It can break only the given keys. */
  <E extends Exception> void suspend(Collection<ForeignKey> affected, Work<E> work)
      throws E, SQLException {
    unchecked.addAll(affected);
    link.execute(link.sql().checkForeignKeys(false).orElseThrow());
    try {
      work.run();
    } finally {
      if (link.isAlive()) {
        link.execute(link.sql().checkForeignKeys(true).orElseThrow());
      }
    }
  }

  /** Throws as the database would have, if a key that went unchecked is broken. */
  void verify() throws SQLException {
    for (ForeignKey key : unchecked) {
      try (Statement statement = link.connection().createStatement()) {
        statement.setMaxRows(1);
        try (ResultSet orphan = statement.executeQuery(orphans(key))) {
          if (orphan.next()) {
            StringJoiner values = new StringJoiner(", ");
            for (int i = 0; i < key.columns().size(); i++) {
              values.add(key.columns().get(i) + " = " + orphan.getString(i + 1));
            }
            throw new SQLException(
                "a foreign key fails: %s has a row with %s, which matches none in %s"
                    .formatted(key.child(), values, key.parent()),
                "23000");
          }
        }
      }
    }
  }

  private String orphans(ForeignKey key) {
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner present = new StringJoiner(" AND ");
    StringJoiner matching = new StringJoiner(" AND ");
    for (int i = 0; i < key.columns().size(); i++) {
      String column = "c." + link.quote(key.columns().get(i));
      columns.add(column);
      present.add(column + " IS NOT NULL");
      matching.add("p." + link.quote(key.parentColumns().get(i)) + " = " + column);
    }
    return "SELECT %s FROM %s c WHERE %s AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)"
        .formatted(columns, link.quote(key.child()), present, link.quote(key.parent()), matching);
  }
}
