package io.ladle.dialect.h2;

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
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads one table's definition, once. */
final class H2DefinitionReader {
  private static final String COLUMNS =
      """
      SELECT *, COALESCE(IDENTITY_BASE, IDENTITY_START) NEXT_NUMBER FROM INFORMATION_SCHEMA.COLUMNS
      WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION""";
  private static final String INDEXES =
      """
      SELECT INDEX_NAME, INDEX_TYPE_NAME, NULLS_DISTINCT FROM INFORMATION_SCHEMA.INDEXES
      WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND NOT IS_GENERATED
        AND INDEX_TYPE_NAME <> 'PRIMARY KEY' ORDER BY INDEX_NAME""";
  private static final String PARTS =
      """
      SELECT COLUMN_NAME, ORDERING_SPECIFICATION = 'DESC' FROM INFORMATION_SCHEMA.INDEX_COLUMNS
      WHERE INDEX_SCHEMA = ? AND INDEX_NAME = ? ORDER BY ORDINAL_POSITION""";
  private static final String CONSTRAINTS =
      """
      SELECT CONSTRAINT_NAME, CONSTRAINT_TYPE, NULLS_DISTINCT
      FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS
      WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY CONSTRAINT_NAME""";
  private static final String KEY =
      """
      SELECT COLUMN_NAME FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE
      WHERE CONSTRAINT_SCHEMA = ? AND CONSTRAINT_NAME = ? ORDER BY ORDINAL_POSITION""";
  private static final String CHECK =
      """
      SELECT CHECK_CLAUSE FROM INFORMATION_SCHEMA.CHECK_CONSTRAINTS
      WHERE CONSTRAINT_SCHEMA = ? AND CONSTRAINT_NAME = ?""";
  private static final String PARENT =
      """
      SELECT p.TABLE_SCHEMA, p.TABLE_NAME, p.COLUMN_NAME, r.DELETE_RULE, r.UPDATE_RULE
      FROM INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS r
      JOIN INFORMATION_SCHEMA.KEY_COLUMN_USAGE c
        ON c.CONSTRAINT_SCHEMA = r.CONSTRAINT_SCHEMA AND c.CONSTRAINT_NAME = r.CONSTRAINT_NAME
      JOIN INFORMATION_SCHEMA.KEY_COLUMN_USAGE p
        ON p.CONSTRAINT_SCHEMA = r.UNIQUE_CONSTRAINT_SCHEMA
        AND p.CONSTRAINT_NAME = r.UNIQUE_CONSTRAINT_NAME
        AND p.ORDINAL_POSITION = c.POSITION_IN_UNIQUE_CONSTRAINT
      WHERE r.CONSTRAINT_SCHEMA = ? AND r.CONSTRAINT_NAME = ? ORDER BY c.ORDINAL_POSITION""";
  private static final String TRIGGERS =
      """
      SELECT DISTINCT TRIGGER_NAME FROM INFORMATION_SCHEMA.TRIGGERS
      WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?""";
  private static final String COMMENT =
      "SELECT REMARKS FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
  private static final String IGNORES_CASE = "VARCHAR_IGNORECASE";

  private final Connection connection;
  private final TableName table;
  private final List<Index> indexes = new ArrayList<>();
  private final List<Check> checks = new ArrayList<>();
  private final List<Reference> references = new ArrayList<>();
  private final List<String> omitted = new ArrayList<>();

  H2DefinitionReader(Connection connection, TableName table) {
    this.connection = connection;
    this.table = table;
  }

  TableDefinition read() throws SQLException {
    List<Attributes> columns =
        list(COLUMNS, table.name(), this::column).stream()
            .filter(column -> !column.isPlain() || !column.collation().isEmpty())
            .toList();
    indexes.addAll(list(INDEXES, table.name(), this::index));
    for (List<String> constraint : texts(CONSTRAINTS, table.name())) {
      constraint(constraint.get(0), constraint.get(1), constraint.get(2));
    }
    omitted.addAll(list(TRIGGERS, table.name(), row -> "the trigger \"" + row.getString(1) + "\""));
    String comment = String.join("", list(COMMENT, table.name(), row -> text(row, "REMARKS")));
    return new TableDefinition("h2", table, comment, columns, indexes, checks, references, omitted);
  }

  private Attributes column(ResultSet row) throws SQLException {
    String name = row.getString("COLUMN_NAME");
    String sql = text(row, "COLUMN_DEFAULT");
    if (!text(row, "GENERATION_EXPRESSION").isEmpty()) {
      omitted.add("the expression that generates \"" + name + "\"");
    }
    if (!text(row, "DOMAIN_NAME").isEmpty()) {
      omitted.add("the domain of \"" + name + "\"");
    }
    if (text(row, "DATA_TYPE").equals("ENUM")) {
      omitted.add("the list of values that \"" + name + "\" allows");
    }
    if (row.getBoolean("DEFAULT_ON_NULL")) {
      omitted.add("DEFAULT ON NULL of \"" + name + "\"");
    }
    return new Attributes(
        name,
        sql.isEmpty() || sql.equals("NULL") ? null : byDefault(sql),
        text(row, "IS_IDENTITY").equals("YES")
            ? new Identity(
                row.getLong("NEXT_NUMBER"),
                row.getLong("IDENTITY_INCREMENT"),
                text(row, "IDENTITY_GENERATION").equals("ALWAYS"))
            : null,
        text(row, "COLUMN_ON_UPDATE"),
        text(row, "REMARKS"),
        text(row, "DATA_TYPE").equals(IGNORES_CASE) ? IGNORES_CASE : "");
  }

  private static Default byDefault(String sql) {
    if (sql.matches("(?s)'(?:[^']++|'')*+'")) {
      return new Default(
          Meaning.LITERAL, sql.substring(1, sql.length() - 1).replace("''", "'"), sql);
    } else if (sql.matches("-?[\\d.]+")) {
      return new Default(Meaning.LITERAL, sql, sql);
    } else if (sql.matches("TRUE|FALSE")) {
      return new Default(Meaning.LITERAL, Boolean.toString(sql.equals("TRUE")), sql);
    } else if (sql.matches("(CURRENT_|LOCAL)TIMESTAMP(\\(\\d\\))?")) {
      return new Default(Meaning.NOW, "", sql);
    } else if (sql.equals("CURRENT_DATE")) {
      return new Default(Meaning.TODAY, "", sql);
    }
    return new Default(
        sql.equals("RANDOM_UUID()") ? Meaning.RANDOM_UUID : Meaning.UNKNOWN, "", sql);
  }

  private Index index(ResultSet row) throws SQLException {
    String name = row.getString(1);
    String type = row.getString(2);
    boolean unique = type.equals("UNIQUE INDEX");
    boolean plain = unique ? "YES".equals(row.getString(3)) : type.equals("INDEX");
    List<Part> parts =
        plain
            ? list(PARTS, name, part -> new Part(part.getString(1), part.getBoolean(2)))
            : List.of();
    return new Index(name, unique, false, parts, "");
  }

  private void constraint(String name, String type, String nullsDistinct) throws SQLException {
    switch (type) {
      case "UNIQUE" -> {
        List<Part> parts = list(KEY, name, row -> new Part(row.getString(1), false));
        indexes.add(
            new Index(name, true, true, nullsDistinct.equals("YES") ? parts : List.of(), ""));
      }
      case "CHECK" ->
          checks.addAll(
              list(CHECK, name, row -> new Check(name, "CHECK (" + row.getString(1) + ")")));
      case "FOREIGN KEY" -> reference(name);
      default -> {}
    }
  }

  private void reference(String name) throws SQLException {
    List<List<String>> parent = texts(PARENT, name);
    if (parent.isEmpty()) {
      omitted.add("the foreign key \"" + name + "\"");
      return;
    }
    List<String> first = parent.get(0);
    String actions = (action("DELETE", first.get(3)) + action("UPDATE", first.get(4))).strip();
    references.add(
        new Reference(
            name,
            list(KEY, name, row -> row.getString(1)),
            new TableName(first.get(0), first.get(1)),
            parent.stream().map(column -> column.get(2)).toList(),
            actions,
            actions,
            true));
  }

  private static String action(String event, String rule) {
    return rule.matches("RESTRICT|NO ACTION") ? "" : " ON " + event + " " + rule;
  }

  private static String text(ResultSet row, String column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }

  private List<List<String>> texts(String sql, String name) throws SQLException {
    return list(
        sql,
        name,
        row -> {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            values.add(Objects.requireNonNullElse(row.getString(i), ""));
          }
          return values;
        });
  }

  /** The rows of a query about something in the table's schema. */
  private <T> List<T> list(String sql, String name, Sql.RowMapper<T> mapper) throws SQLException {
    return Sql.rows(connection, sql, mapper, String.valueOf(table.schema()), name);
  }
}
