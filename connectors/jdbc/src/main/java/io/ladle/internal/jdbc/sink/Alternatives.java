package io.ladle.internal.jdbc.sink;

import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Runs statements in turn until one works, and keeps the transaction of use after those that fail.
 *
 * @param passable whether the next may be tried after an error
 */
record Alternatives(Link link, Predicate<SQLException> passable) {

  /**
   * What came of them.
   *
   * @param failed how many were tried in vain
   * @param error the last one's error, if none worked and any was tried
   */
  record Outcome(boolean worked, int failed, Optional<SQLException> error) {

    /** The first line of the server's message. */
    String reason() {
      return error.flatMap(e -> String.valueOf(e.getMessage()).lines().findFirst()).orElse("");
    }
  }

  Outcome run(List<String> ways) throws SQLException {
    Optional<SQLException> error = Optional.empty();
    for (String way : ways) {
      Savepoint before = link.definesInTransactions() ? link.connection().setSavepoint() : null;
      try {
        link.execute(way);
        if (before != null) {
          link.connection().releaseSavepoint(before);
        }
        return new Outcome(true, ways.indexOf(way), Optional.empty());
      } catch (SQLException e) {
        if (link.dialect().connector().isTransient(e) || !passable.test(e)) {
          throw e;
        }
        if (before != null) {
          link.connection().rollback(before);
        }
        error = Optional.of(e);
      }
    }
    return new Outcome(false, ways.size(), error);
  }
}
