package io.ladle.dialect.oracle.standin;

import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses what H2 would run and Oracle 19 would not. */
final class Strictness {
  private record Rule(Pattern pattern, int code, String message) {
    Rule(String pattern, int code, String message) {
      this(Pattern.compile(pattern), code, message);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule("\\bLIMIT [\\d?]", 933, "there is no LIMIT"),
          new Rule("\\bOFFSET (\\d++|\\?)(?! ROWS?\\b)", 933, "OFFSET needs ROWS"),
          new Rule("[;`\\[]|::", 911, "invalid character"),
          new Rule("(?<![\\p{L}\\d_$#])_", 911, "a name cannot start with an underscore"),
          new Rule("\\bIF (NOT )?EXISTS\\b", 933, "there is no IF EXISTS"),
          new Rule("\\bIS (NOT )?DISTINCT FROM\\b", 908, "there is no IS DISTINCT FROM"),
          new Rule(
              "\\bILIKE\\b|\\bRAND\\(|\\bON CONFLICT\\b|\\bOVERRIDING\\b", 933, "not Oracle's SQL"),
          new Rule("\\bFROM \\(?VALUES\\b|^VALUES\\b", 903, "VALUES is not a table"),
          new Rule(
              "(?<![\\w»] ?)\\([^(),]+,[^()]+\\) ?[<>]|\\b(WHERE|AND|OR) \\([^(),]+,[^()]+\\) ?[<>]",
              1796,
              "lists cannot be ordered"),
          new Rule("\\b(WHERE|AND|OR) (TRUE|FALSE)\\b", 920, "invalid relational operator"),
          new Rule("\\bORDER BY (\\S+, )*\\S+ IS (NOT )?NULL", 933, "a condition is not a value"),
          new Rule("^(MERGE INTO|UPDATE) " + Sql.TABLE + " AS ", 933, "no AS before a table alias"),
          new Rule("^MERGE (?!.* ON \\()", 969, "the ON condition needs parentheses"),
          new Rule("^MERGE .*\\) AS " + Sql.NAME + " ON \\(", 969, "no AS before a table alias"),
          new Rule("\\bFETCH .* FOR UPDATE\\b", 2014, "cannot lock a limited query"),
          new Rule("\\bNOT NULL DEFAULT\\b", 907, "DEFAULT comes before NOT NULL"));
  private static final Pattern ALIAS = Pattern.compile(" AS (?!OF SCN )");
  private static final Pattern SELECT = Pattern.compile("\\bSELECT\\b");
  private static final Pattern IN_LIST = Pattern.compile("\\bIN \\(");

  private Strictness() {}

  static void check(String text) throws SQLException {
    for (Rule rule : RULES) {
      if (rule.pattern().matcher(text).find()) {
        throw Ora.error(rule.code(), rule.message());
      }
    }
    for (Matcher as = ALIAS.matcher(text); as.find(); ) {
      if (Sql.inFrom(text, as.start())) {
        throw Ora.error(933, "no AS before a table alias");
      }
    }
    for (Matcher select = SELECT.matcher(text); select.find(); ) {
      if (!Sql.level(text, Sql.closing(text, select.start())).contains(" FROM ")) {
        throw Ora.error(923, "FROM keyword not found where expected");
      }
    }
    for (Matcher in = IN_LIST.matcher(text); in.find(); ) {
      if (Sql.level(text, Sql.closing(text, in.end())).split(",", -1).length > 1000) {
        throw Ora.error(1795, "a list has at most 1000 expressions");
      }
    }
  }
}
