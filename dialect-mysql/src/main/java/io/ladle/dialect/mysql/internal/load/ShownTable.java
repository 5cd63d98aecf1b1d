package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What SHOW CREATE TABLE prints. It is the one place where both servers give a default or an index
 * as SQL that they can read again.
 *
 * @param items the words of each column, index and constraint
 * @param options the words after those
 */
record ShownTable(List<List<String>> items, List<String> options) {

  /** The session's modes would change the quotes. */
  static ShownTable read(Connection connection, TableName table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(
          "SET @ladle_mode = @@sql_mode, SESSION sql_mode = '', SESSION sql_quote_show_create = 1");
      String text;
      try (ResultSet row =
          statement.executeQuery("SHOW CREATE TABLE " + new MySqlSyntax().quote(table))) {
        row.next();
        text = row.getString(2);
      } finally {
        statement.execute("SET SESSION sql_mode = @ladle_mode");
      }
      List<String> words = words(text);
      int body = 0;
      while (!words.get(body).startsWith("(")) {
        body++;
      }
      return new ShownTable(
          list(words.get(body)).stream().map(ShownTable::words).toList(),
          words.subList(body + 1, words.size()));
    }
  }

  /** The items that are columns. */
  List<List<String>> columns() {
    return items.stream().filter(words -> words.get(0).startsWith("`")).toList();
  }

  /** Cuts at blanks. A quoted text or a pair of parentheses stays whole. */
  static List<String> words(String sql) {
    return split(sql, " \n");
  }

  /** The entries of a list in parentheses. */
  static List<String> list(String enclosed) {
    return split(enclosed.substring(1, enclosed.length() - 1), ",");
  }

  static List<String> split(String sql, String separators) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    boolean escaped = false;
    for (int i = 0; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if (escaped) {
        escaped = false;
      } else if (quote != 0) {
        escaped = quote == '\'' && c == '\\';
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '`') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (depth == 0 && separators.indexOf(c) >= 0) {
        pieces.add(sql.substring(start, i));
        start = i + 1;
      }
    }
    pieces.add(sql.substring(start));
    return pieces.stream().map(String::strip).filter(piece -> !piece.isEmpty()).toList();
  }

  /** What a quoted name stands for. */
  static String name(String quoted) {
    return quoted.substring(1, quoted.lastIndexOf('`')).replace("``", "`");
  }

  /** What a quoted text stands for, or the empty text for any other word. */
  static String text(String quoted) {
    if (!quoted.startsWith("'")) {
      return "";
    }
    return Pattern.compile("(?s)''|\\\\.")
        .matcher(quoted.substring(1, quoted.length() - 1))
        .replaceAll(
            escape ->
                switch (escape.group().charAt(1)) {
                  case 'n' -> "\n";
                  case 'r' -> "\r";
                  case '0' -> "\0";
                  case 'Z' -> "\032";
                  default -> Matcher.quoteReplacement(escape.group().substring(1));
                });
  }

  /** The word after some keywords, or the empty text. */
  static String after(List<String> words, String... keywords) {
    int found = Collections.indexOfSubList(words, List.of(keywords));
    return found < 0 || found + keywords.length == words.size()
        ? ""
        : words.get(found + keywords.length);
  }

  /** The value of one of the table's options, or the empty text. */
  String option(String name) {
    return options.stream()
        .filter(word -> word.startsWith(name + "="))
        .map(word -> word.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }
}
