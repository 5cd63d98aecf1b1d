package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the hidden tables of dead runs, where no table of runs records them. Each has a note:
 * {@code loads}, or {@code published} once its rows were copied, and then its target's name.
 */
final class HiddenLeftovers {
  private static final Logger LOG = LoggerFactory.getLogger(HiddenLeftovers.class);

  private HiddenLeftovers() {}

  static void note(HiddenTable hidden, String state) throws SQLException {
    ((Renaming.Transactional) hidden.renaming())
        .note(
            hidden.link().connection(), hidden.name(), state + " " + hidden.plan().table().name());
  }

  /**
   * Removes those in one schema, as far as the account may.
   *
   * @param wanted which targets' tables to remove
   * @return a sentence for each run that was found
   */
  static List<String> remove(Link link, TableName neighbour, Predicate<TableName> wanted)
      throws SQLException {
    List<String> sentences = new ArrayList<>();
    if (!(link.loading().renaming().orElse(null) instanceof Renaming.Transactional renaming)) {
      return sentences;
    }
    for (Map.Entry<TableName, String> found :
        renaming.notes(link.connection(), neighbour).entrySet()) {
      TableName hidden = found.getKey();
      String note = found.getValue();
      TableName target = new TableName(hidden.schema(), note.substring(note.indexOf(' ') + 1));
      if (wanted.test(target)) {
        String subject = "Run " + hidden.name().substring("ladle_".length()) + " into " + target;
        try {
          sentences.add(subject + remove(link, renaming, hidden));
        } catch (SQLException e) {
          if (!link.recover()) {
            throw e;
          }
          LOG.debug("Cannot drop {}", hidden, e);
          sentences.add(
              subject + " left " + hidden + ", which cannot be dropped: " + e.getMessage());
        }
      }
    }
    return sentences;
  }

  private static String remove(Link link, Renaming.Transactional renaming, TableName hidden)
      throws SQLException {
    if (!renaming.hold(link.connection(), hidden)) {
      return " is still going, and was left alone.";
    }
    // The run may have ended just now.
    String note = renaming.notes(link.connection(), hidden).get(hidden);
    if (note == null) {
      return " has ended.";
    }
    LoadRun.dropIfPresent(link, hidden);
    return (note.startsWith(RunTable.PUBLISHED) ? " had landed its rows" : " landed no rows")
        + "; dropped "
        + hidden
        + ".";
  }
}
