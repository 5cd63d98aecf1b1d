package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.dialect.TableDefinition.Attributes;
import io.ladle.api.dialect.TableDefinition.Check;
import io.ladle.api.dialect.TableDefinition.Default;
import io.ladle.api.dialect.TableDefinition.Identity;
import io.ladle.api.dialect.TableDefinition.Index;
import io.ladle.api.dialect.TableDefinition.Meaning;
import io.ladle.api.dialect.TableDefinition.Part;
import io.ladle.api.dialect.TableDefinition.Reference;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one table's definition, once. */
final class MySqlDefinitionReader {

  private static final Pattern PART = Pattern.compile("(?s)(`(?:[^`]|``)++`)(\\(\\d+\\))?( DESC)?");
  private static final Pattern COLLATION = Pattern.compile("CHARACTER SET \\w+ COLLATE \\w+$");

  private final TableName table;
  private final List<Attributes> columns = new ArrayList<>();
  private final List<Index> indexes = new ArrayList<>();
  private final List<Check> checks = new ArrayList<>();
  private final List<Reference> references = new ArrayList<>();
  private final List<String> omitted = new ArrayList<>();

  MySqlDefinitionReader(TableName table) {
    this.table = table;
  }

  TableDefinition read(Connection connection) throws SQLException {
    ShownTable shown = ShownTable.read(connection, table);
    Map<String, String> collations = new HashMap<>();
    for (TargetColumn column : MySqlTargets.describe(connection, table).columns()) {
      Matcher collation = COLLATION.matcher(column.declaration());
      collations.put(column.name(), collation.find() ? collation.group() : "");
    }
    String next = shown.option("AUTO_INCREMENT");
    Identity counter = new Identity(next.matches("\\d{1,18}") ? Long.parseLong(next) : 1, 1, false);
    for (List<String> words : shown.columns()) {
      column(words, counter, collations.getOrDefault(ShownTable.name(words.get(0)), ""));
    }
    for (List<String> words : shown.items()) {
      if (words.get(0).equals("CONSTRAINT")) {
        constraint(ShownTable.name(words.get(1)), words.subList(2, words.size()));
      } else if (words.get(0).matches("KEY|UNIQUE|FULLTEXT|SPATIAL|VECTOR")) {
        index(words);
      }
    }
    if (shown.options().contains("PARTITION")) {
      omitted.add("the partitions");
    }
    MySqlSyntax syntax = new MySqlSyntax();
    Sql.texts(
            connection,
            "SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = %s AND event_object_table = %s"
                .formatted(
                    syntax.literal(String.valueOf(table.schema())), syntax.literal(table.name())))
        .forEach(name -> omitted.add("the trigger \"" + name + "\""));
    String comment = ShownTable.text(shown.option("COMMENT"));
    return new TableDefinition(
        "mysql", table, comment, columns, indexes, checks, references, omitted);
  }

  private void column(List<String> words, Identity counter, String collation) {
    String name = ShownTable.name(words.get(0));
    String sql = ShownTable.after(words, "DEFAULT");
    Attributes attributes =
        new Attributes(
            name,
            sql.isEmpty() || sql.equals("NULL") ? null : byDefault(sql, words.get(1)),
            words.contains("AUTO_INCREMENT") ? counter : null,
            ShownTable.after(words, "ON", "UPDATE"),
            ShownTable.text(ShownTable.after(words, "COMMENT")),
            collation);
    if (!attributes.isPlain() || !collation.isEmpty()) {
      columns.add(attributes);
    }
    if (words.contains("GENERATED")) {
      omitted.add("the expression that generates \"" + name + "\"");
    }
    if (words.get(1).matches("(?s)(enum|set)\\(.*")) {
      omitted.add("the list of values that \"" + name + "\" allows");
    }
    // MariaDB has a column's check here, and one for each JSON column.
    String check = ShownTable.after(words, "CHECK");
    if (!check.isEmpty() && !check.equals("(json_valid(" + words.get(0) + "))")) {
      checks.add(new Check(name, "CHECK " + check));
    }
  }

  private static Default byDefault(String sql, String type) {
    String bare = sql.startsWith("(") ? sql.substring(1, sql.length() - 1) : sql;
    String value = bare.replaceFirst("^_utf8\\w*(?=')", "");
    String call = bare.toLowerCase(Locale.ROOT);
    if (value.matches("b'[01]'") && type.equals("bit(1)")) {
      return new Default(Meaning.LITERAL, value.substring(2, 3), sql);
    } else if (type.matches("bit.*|.*(binary|blob).*")) {
      return new Default(Meaning.UNKNOWN, "", sql);
    } else if (value.matches("(?s)'(?:[^'\\\\]++|''|\\\\.)*+'")) {
      return new Default(Meaning.LITERAL, ShownTable.text(value), sql);
    } else if (value.matches("-?[\\d.]+")) {
      return new Default(Meaning.LITERAL, value, sql);
    } else if (call.matches("(current_timestamp|now|utc_timestamp)(\\(\\d?\\))?")) {
      return new Default(Meaning.NOW, "", sql);
    } else if (call.equals("curdate()")) {
      return new Default(Meaning.TODAY, "", sql);
    }
    return new Default(call.equals("uuid()") ? Meaning.RANDOM_UUID : Meaning.UNKNOWN, "", sql);
  }

  /** A key on the start of a text is stricter than one on all of it, so it is not the same key. */
  private void index(List<String> words) {
    int key = words.indexOf("KEY");
    boolean unique = words.get(0).equals("UNIQUE");
    boolean portable = unique || key == 0;
    List<Part> parts = new ArrayList<>();
    for (String part : ShownTable.list(words.get(key + 2))) {
      Matcher column = PART.matcher(part);
      portable &= column.matches() && !(unique && column.group(2) != null);
      if (portable) {
        parts.add(new Part(ShownTable.name(column.group(1)), column.group(3) != null));
      }
    }
    String sql = String.join(" ", words.subList(key + 2, words.size()));
    indexes.add(
        new Index(
            ShownTable.name(words.get(key + 1)),
            unique,
            unique,
            portable ? parts : List.of(),
            unique || key == 0 ? sql : words.get(0) + " " + sql));
  }

  private void constraint(String name, List<String> words) {
    if (!words.get(0).equals("FOREIGN")) {
      checks.add(new Check(name, String.join(" ", words)));
      return;
    }
    List<String> parent = ShownTable.split(words.get(4), ".");
    String actions = String.join(" ", words.subList(6, words.size()));
    references.add(
        new Reference(
            name,
            names(words.get(2)),
            new TableName(
                parent.size() == 1 ? table.schema() : ShownTable.name(parent.get(0)),
                ShownTable.name(parent.get(parent.size() - 1))),
            names(words.get(5)),
            actions,
            actions,
            true));
  }

  private static List<String> names(String enclosed) {
    return ShownTable.list(enclosed).stream().map(ShownTable::name).toList();
  }
}
