package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Definitions;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.dialect.TableDefinition.Attributes;
import io.ladle.api.dialect.TableDefinition.Default;
import io.ladle.api.dialect.TableDefinition.Identity;
import io.ladle.api.dialect.TableDefinition.Index;
import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes defaults, counters, indexes and comments. */
public final class MySqlDefinitions implements Definitions {

  /** A temporary table can have no FULLTEXT index. */
  private static final Set<Integer> NOT_IF_TEMPORARY = Set.of(1478, 1796);

  /**
   * Refusals whose SQLSTATE does not say so: of a foreign key for its name, its types, its parent's
   * index or its action, and of a check for its name or for a column that a foreign key changes.
   */
  private static final Set<Integer> REFUSALS =
      Set.of(
          1005, 1215, 1821, 1822, 1823, 1825, 1826, 1830, 1832, 1833, 1901, 3780, 3822, 3823, 6125);

  private static final Set<Integer> DENIALS = Set.of(1044, 1142, 1143, 1227);
  private static final int UNKNOWN_COLLATION = 1273;

  /** How much of each long text an index holds, where it cannot hold them whole. */
  private static final int PREFIX = 191;

  private static final Pattern CHARACTER_SET = Pattern.compile(" CHARACTER SET .*");

  private final SqlSyntax syntax = new MySqlSyntax();

  @Override
  public TableDefinition read(Connection connection, Table table) throws SQLException {
    return new MySqlDefinitionReader(table.name()).read(connection);
  }

  /** Only UTF-8 is sure to hold all that was read, whatever {@code encoding} the source has. */
  @Override
  public String collated(Connection connection, String type, String collation) throws SQLException {
    String name = collation.substring(collation.lastIndexOf(' ') + 1);
    String wide = name.replaceFirst("^utf8(mb3)?_", "utf8mb4_");
    Matcher text = CHARACTER_SET.matcher(type);
    if (!text.find() || !wide.matches("utf8mb4_\\w+")) {
      return type;
    }
    try {
      Sql.texts(connection, "SELECT _utf8mb4'' COLLATE " + wide);
      return text.replaceFirst(" CHARACTER SET utf8mb4 COLLATE " + wide);
    } catch (SQLException e) {
      if (e.getErrorCode() != UNKNOWN_COLLATION) {
        throw e;
      }
      return type;
    }
  }

  @Override
  public boolean isRefusal(SQLException error) {
    return REFUSALS.contains(error.getErrorCode())
        || ("42000".equals(error.getSQLState()) && !DENIALS.contains(error.getErrorCode()));
  }

  @Override
  public String createScratch(TableName name, List<String> definitions) {
    return new MySqlLoadSql()
        .createTable(name, definitions)
        .replaceFirst("CREATE", "CREATE TEMPORARY");
  }

  @Override
  public boolean isLimitOfScratch(SQLException error) {
    return NOT_IF_TEMPORARY.contains(error.getErrorCode());
  }

  @Override
  public List<String> attributes(TableName table, Declared column, Attributes attributes) {
    // That is what a bigint unsigned comes back as, and only an integer can count.
    boolean unsigned =
        attributes.identity() != null && column.declaration().equals("decimal(20,0)");
    String start =
        "%sMODIFY %s %s %s"
            .formatted(
                alter(table),
                syntax.quote(column.column().name()),
                unsigned ? "bigint unsigned" : column.declaration(),
                column.column().nullable() ? "NULL" : "NOT NULL");
    String end =
        (attributes.onUpdate().isEmpty() ? "" : " ON UPDATE " + attributes.onUpdate())
            + (attributes.comment().isEmpty() ? "" : " COMMENT " + text(attributes.comment()));
    Identity identity = attributes.identity();
    Default byDefault = attributes.byDefault();
    if (identity != null) {
      // A counter would put a number in the place of each NULL that is loaded.
      return identity.step() != 1 || column.column().nullable()
          ? List.of()
          : List.of(
              start
                  + " AUTO_INCREMENT"
                  + end
                  + ", AUTO_INCREMENT = "
                  + Math.max(identity.next(), 1));
    }
    if (byDefault == null) {
      return List.of(start + end);
    }
    // MySQL takes an expression, or any default of a long text, only in parentheses.
    return Stream.of(byDefault.sql(), portable(byDefault, column))
        .filter(sql -> !sql.isEmpty())
        .flatMap(sql -> Stream.of(sql, "(" + sql + ")"))
        .map(sql -> start + " DEFAULT " + sql + end)
        .toList();
  }

  private String portable(Default byDefault, Declared column) {
    DataType type = column.column().type();
    String value = byDefault.value();
    String digits = "(" + Math.min(type.scale(), 6) + ")";
    boolean inUtc =
        type.kind() == DataType.Kind.INSTANT && column.declaration().startsWith("datetime");
    return switch (byDefault.meaning()) {
      case LITERAL ->
          switch (type.kind()) {
            case BOOLEAN -> value.matches("true|1") ? "1" : "0";
            case INSTANT -> text(value.replaceFirst("\\+00$", ""));
            default -> text(value);
          };
      case NOW -> (inUtc ? "UTC_TIMESTAMP" : "CURRENT_TIMESTAMP") + digits;
      case TODAY -> "CURDATE()";
      case RANDOM_UUID -> "UUID()";
      case UNKNOWN -> "";
    };
  }

  @Override
  public List<String> index(TableName table, Index index, List<Declared> columns) {
    List<String> ways = new ArrayList<>();
    String sql = index.sql();
    int kind = Math.max(sql.indexOf('('), 0);
    String add =
        "%sADD %sKEY ".formatted(alter(table), index.unique() ? "UNIQUE " : sql.substring(0, kind));
    List<String> bodies = new ArrayList<>();
    if (!sql.isEmpty()) {
      bodies.add(sql.substring(kind));
    }
    if (!index.parts().isEmpty()) {
      bodies.add(parts(index, columns, false));
      if (!index.unique()) {
        bodies.add(parts(index, columns, true));
      }
    }
    for (String body : bodies) {
      ways.add(add + syntax.quote(index.name()) + " " + body);
      ways.add(add + body);
    }
    return ways.stream().distinct().toList();
  }

  private String parts(Index index, List<Declared> columns, boolean shortened) {
    StringJoiner parts = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < columns.size(); i++) {
      Declared column = columns.get(i);
      int length = column.column().type().precision();
      boolean cut =
          shortened
              && column.declaration().matches("(varchar|varbinary|\\w*text|\\w*blob)\\b.*")
              && (length == 0 || length > PREFIX || !column.declaration().startsWith("var"));
      parts.add(
          syntax.quote(column.column().name())
              + (cut ? "(" + PREFIX + ")" : "")
              + (index.parts().get(i).descending() ? " DESC" : ""));
    }
    return parts.toString();
  }

  @Override
  public List<String> comment(TableName table, String comment) {
    return List.of(alter(table) + "COMMENT = " + text(comment));
  }

  private String alter(TableName table) {
    return "ALTER TABLE " + syntax.quote(table) + " ";
  }

  /** A comment cannot be hexadecimal. A session that loads always has backslash escapes. */
  private static String text(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
