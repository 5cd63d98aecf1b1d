package io.ladle.dialect.oracle.standin;

import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement in a form that patterns can safely match: in upper case, with single blanks and no
 * comments, and with a numbered mark in the place of each literal and quoted name.
 */
final class Sql {
  /** A name, quoted or not. */
  static final String NAME = "(?:«\\d+»|\\p{L}[\\p{L}\\d_$#]*+)";

  /** A table's name, qualified or not. */
  static final String TABLE = NAME + "(?:\\." + NAME + ")?+";

  static final String LITERAL = "‹\\d+›";

  private static final Pattern QUOTED =
      Pattern.compile("(?:'[^']*+')++|(?:\"[^\"]*+\")++|--[^\\n]*+|/\\*.*?\\*/", Pattern.DOTALL);
  private static final Pattern MARK = Pattern.compile("[«‹](\\d+)[»›]");

  private final List<String> hidden = new ArrayList<>();
  private final String text;

  Sql(String statement) throws SQLException {
    StringBuilder out = new StringBuilder();
    Matcher quoted = QUOTED.matcher(statement);
    while (quoted.find()) {
      String token = quoted.group();
      boolean comment = token.charAt(0) != '\'' && token.charAt(0) != '"';
      quoted.appendReplacement(out, comment ? " " : hide(checked(token)));
    }
    text =
        quoted
            .appendTail(out)
            .toString()
            .toUpperCase(Locale.ROOT)
            .replaceAll("\\s+", " ")
            .replace("( ", "(")
            .replace(" )", ")")
            .strip();
  }

  private static String checked(String token) throws SQLException {
    String inside = token.substring(1, token.length() - 1);
    int bytes = inside.replace("''", "'").getBytes(StandardCharsets.UTF_8).length;
    if (token.charAt(0) == '\'') {
      if (bytes > 4000) {
        throw Ora.error(1704, "string literal too long");
      }
    } else if (inside.isEmpty() || inside.contains("\"")) {
      throw Ora.error(3001, "a name is empty or holds a double quote");
    } else if (bytes > 128) {
      throw Ora.error(972, "identifier is too long");
    }
    return token;
  }

  String text() {
    return text;
  }

  /** A mark for a quoted name or a literal. */
  String hide(String token) {
    hidden.add(token);
    int number = hidden.size() - 1;
    return token.charAt(0) == '"' ? "«" + number + "»" : "‹" + number + "›";
  }

  String reveal(String marked) {
    return MARK.matcher(marked)
        .replaceAll(mark -> Matcher.quoteReplacement(hidden.get(Integer.parseInt(mark.group(1)))));
  }

  /** What a name stands for. */
  String name(String token) {
    return reveal(token).replace("\"", "");
  }

  /** The owner and the name of a table. */
  List<String> table(String token) {
    String[] parts = token.split("\\.", -1);
    return List.of(parts.length == 1 ? "APP" : name(parts[0]), name(parts[parts.length - 1]));
  }

  /** How many parentheses are open before a position. */
  static int depth(String text, int position) {
    return text.chars().limit(position).map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum();
  }

  /** Where the innermost parenthesis that is open before a position is, or -1. */
  static int opening(String text, int position) {
    int depth = 0;
    for (int i = position - 1; i >= 0; i--) {
      depth += text.charAt(i) == ')' ? 1 : text.charAt(i) == '(' ? -1 : 0;
      if (depth < 0) {
        return i;
      }
    }
    return -1;
  }

  /** Where the innermost parenthesis that is open at a position closes, or the text's length. */
  static int closing(String text, int position) {
    int depth = 0;
    for (int i = position; i < text.length(); i++) {
      depth += text.charAt(i) == '(' ? 1 : text.charAt(i) == ')' ? -1 : 0;
      if (depth < 0) {
        return i;
      }
    }
    return text.length();
  }

  /** The text before a position in its own parentheses, with the nested ones emptied. */
  static String level(String text, int position) {
    StringBuilder level = new StringBuilder();
    int depth = 0;
    for (char c : text.substring(opening(text, position) + 1, position).toCharArray()) {
      depth -= c == ')' ? 1 : 0;
      if (depth == 0) {
        level.append(c);
      }
      depth += c == '(' ? 1 : 0;
    }
    return level.toString();
  }

  /** Whether a position is in the FROM clause of its query. */
  static boolean inFrom(String text, int position) {
    return level(text, position)
        .matches(".*\\bSELECT\\b.*\\bFROM\\b(?!.*\\b(SELECT|WHERE|GROUP|ORDER)\\b).*");
  }
}
