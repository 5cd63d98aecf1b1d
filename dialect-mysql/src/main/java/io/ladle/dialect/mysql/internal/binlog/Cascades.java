package io.ladle.dialect.mysql.internal.binlog;

import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The foreign keys whose rules can change a job's tables. InnoDB applies them below the log, which
 * shows only the change to the first parent.
 */
final class Cascades {
  private static final String NAME = "(?:`(?:[^`]|``)*+`|\"(?:[^\"]|\"\")*+\"|[\\w$]++)";
  private static final Pattern NAMES = Pattern.compile(NAME, Pattern.UNICODE_CHARACTER_CLASS);
  private static final Pattern KEY =
      Pattern.compile(
          "(?mU)^ *CONSTRAINT %1$s FOREIGN KEY \\((%2$s)\\) REFERENCES (%1$s(?:\\.%1$s)?) \\((%2$s)\\)(.*)$"
              .formatted(NAME, NAME + "(?:, ?" + NAME + ")*"));
  private static final Set<Integer> HIDDEN = Set.of(1142, 1146);

  /** A key with a rule that changes its child. */
  record Rule(
      TableName child,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      boolean onDelete,
      boolean onUpdate) {}

  private final List<Rule> rules = new ArrayList<>();
  private final Set<TableName> hidden = new HashSet<>();

  /**
   * Follows the keys up from some tables. The catalogue hides them from an account that only reads.
   */
  Cascades(BinlogServer server, Collection<TableName> tables) throws SQLException {
    Set<TableName> met = new HashSet<>(tables);
    for (Deque<TableName> waiting = new ArrayDeque<>(tables); !waiting.isEmpty(); ) {
      TableName table = waiting.pop();
      try {
        String definition =
            server.rows("SHOW CREATE TABLE " + new MySqlSyntax().quote(table)).get(0).get(1);
        for (Rule rule : parse(table, definition)) {
          rules.add(rule);
          if (met.add(rule.parent())) {
            waiting.push(rule.parent());
          }
        }
      } catch (SQLException e) {
        if (!HIDDEN.contains(e.getErrorCode())) {
          throw e;
        }
        hidden.add(table);
      }
    }
  }

  static List<Rule> parse(TableName table, String definition) {
    List<Rule> found = new ArrayList<>();
    for (Matcher key = KEY.matcher(definition); key.find(); ) {
      List<String> parent = names(key.group(2));
      Rule rule =
          new Rule(
              table,
              names(key.group(1)),
              new TableName(
                  parent.size() == 1 ? table.schema() : parent.get(0),
                  parent.get(parent.size() - 1)),
              names(key.group(3)),
              key.group(4).matches(".*ON DELETE (CASCADE|SET).*"),
              key.group(4).matches(".*ON UPDATE (CASCADE|SET).*"));
      if (rule.onDelete() || rule.onUpdate()) {
        found.add(rule);
      }
    }
    return found;
  }

  private static List<String> names(String list) {
    return NAMES
        .matcher(list)
        .results()
        .map(MatchResult::group)
        .map(
            name -> {
              String quote = name.substring(0, 1);
              return "`\"".contains(quote)
                  ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
                  : name;
            })
        .toList();
  }

  Set<TableName> parents() {
    return rules.stream().map(Rule::parent).collect(Collectors.toSet());
  }

  /** The tables that the account cannot see, and that may so have rules of their own. */
  Set<TableName> hidden() {
    return hidden;
  }

  List<Rule> from(TableName parent) {
    return rules.stream().filter(rule -> rule.parent().equals(parent)).toList();
  }

  /** Some rules, and all that they may set off. */
  Set<Rule> following(Collection<Rule> first) {
    Set<Rule> all = new LinkedHashSet<>(first);
    for (Deque<Rule> waiting = new ArrayDeque<>(all); !waiting.isEmpty(); ) {
      from(waiting.pop().child()).stream().filter(all::add).forEach(waiting::push);
    }
    return all;
  }
}
