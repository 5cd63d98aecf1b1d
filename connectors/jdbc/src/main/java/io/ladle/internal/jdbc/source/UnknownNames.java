package io.ladle.internal.jdbc.source;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Suggestions;
import io.ladle.internal.jdbc.JdbcDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Words the database's complaint about a name in a job's SQL, with the name that may be meant. */
final class UnknownNames {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]+");

  private UnknownNames() {}

  /** For a query, which may mean any table, or a column of one that it names. */
  static String inQuery(JdbcDatabase database, SQLException error, String query) {
    Catalog catalog = database.dialect().catalog();
    List<String> used = words(query);
    List<String> known = new ArrayList<>();
    // The error may have ended the job's own transaction.
    try (Connection connection = database.connect()) {
      for (Table table : catalog.list(connection)) {
        known.add(table.name().name());
        if (used.contains(table.name().name().toLowerCase(Locale.ROOT))) {
          catalog.describe(connection, database.dialect().syntax().quote(table.name())).stream()
              .map(SqlColumn::name)
              .forEach(known::add);
        }
      }
      return among(error, query, known);
    } catch (IOException | SQLException unlisted) {
      return among(error, query, known);
    }
  }

  /** The name at fault is the word that is both in the SQL and in quotes in the complaint. */
  static String among(SQLException error, String sql, List<String> known) {
    String complaint =
        String.valueOf(error.getMessage())
            .lines()
            .findFirst()
            .orElse("")
            .replaceAll("^ERROR: |;.*", "");
    return complaint
        + words(complaint.replaceAll("[^\"'.]*(?:[\"'.]([^\"'\\s]*)[\"']?)?", "$1 ")).stream()
            .filter(words(sql)::contains)
            .filter(word -> !known.contains(word))
            .flatMap(word -> Suggestions.closest(word, known).stream())
            .findFirst()
            .map(name -> "; did you mean " + (isPlain(name) ? name : '"' + name + '"') + "?")
            .orElse("");
  }

  private static boolean isPlain(String name) {
    return name.matches("[a-z0-9_]+");
  }

  private static List<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group).toList();
  }
}
