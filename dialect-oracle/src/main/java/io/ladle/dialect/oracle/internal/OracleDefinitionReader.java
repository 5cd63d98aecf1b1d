package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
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
import java.util.stream.Collectors;

/** Reads one table's definition, once. A column of type LONG is the last that a query reads. */
final class OracleDefinitionReader {
  private static final String COLUMNS =
      """
      SELECT t.column_name, t.virtual_column, t.default_on_null, m.comments, i.generation_type,
        s.last_number, s.increment_by, t.data_default
      FROM all_tab_cols t
      LEFT JOIN all_col_comments m
        ON m.owner = t.owner AND m.table_name = t.table_name AND m.column_name = t.column_name
      LEFT JOIN all_tab_identity_cols i
        ON i.owner = t.owner AND i.table_name = t.table_name AND i.column_name = t.column_name
      LEFT JOIN all_sequences s ON s.sequence_owner = i.owner AND s.sequence_name = i.sequence_name
      WHERE t.owner = ? AND t.table_name = ? AND t.user_generated = 'YES'
      ORDER BY t.internal_column_id""";
  private static final String INDEXES =
      """
      SELECT i.owner, i.index_name, i.uniqueness, i.index_type FROM all_indexes i
      WHERE i.table_owner = ? AND i.table_name = ? AND i.index_type <> 'LOB' AND NOT EXISTS (
        SELECT 1 FROM all_constraints k
        WHERE k.owner = i.table_owner AND k.table_name = i.table_name
          AND k.constraint_type IN ('P', 'U') AND k.index_name = i.index_name)
      ORDER BY i.index_name""";
  private static final String PARTS =
      """
      SELECT c.column_name, c.descend, e.column_expression FROM all_ind_columns c
      LEFT JOIN all_ind_expressions e ON e.index_owner = c.index_owner
        AND e.index_name = c.index_name AND e.column_position = c.column_position
      WHERE c.index_owner = ? AND c.index_name = ? ORDER BY c.column_position""";
  private static final String CONSTRAINTS =
      """
      SELECT constraint_name, constraint_type, status, validated, deferrable, deferred,
        r_owner, r_constraint_name, delete_rule, search_condition
      FROM all_constraints
      WHERE owner = ? AND table_name = ? AND constraint_type IN ('U', 'C', 'R')
      ORDER BY constraint_name""";
  private static final String KEY =
      "SELECT column_name FROM all_cons_columns WHERE owner = ? AND constraint_name = ? ORDER BY position";
  private static final String PARENT =
      "SELECT table_name FROM all_constraints WHERE owner = ? AND constraint_name = ?";
  private static final String TRIGGERS =
      "SELECT trigger_name FROM all_triggers WHERE table_owner = ? AND table_name = ?";
  private static final String COMMENT =
      "SELECT comments FROM all_tab_comments WHERE owner = ? AND table_name = ? AND comments IS NOT NULL";
  private static final String QUOTED = "\"[^\"]+\"";

  /** One part of an index, whose column is empty if it is an expression. */
  private record IndexPart(String column, boolean descending, String sql) {}

  private record Constraint(
      String name,
      String type,
      boolean enabled,
      boolean validated,
      String deferral,
      String parentOwner,
      String parentKey,
      String deleteRule,
      String condition) {}

  private final OracleSyntax syntax;
  private final Connection connection;
  private final Table table;
  private final String owner;
  private final List<Index> indexes = new ArrayList<>();
  private final List<Check> checks = new ArrayList<>();
  private final List<Reference> references = new ArrayList<>();
  private final List<String> omitted = new ArrayList<>();

  OracleDefinitionReader(OracleSyntax syntax, Connection connection, Table table) {
    this.syntax = syntax;
    this.connection = connection;
    this.table = table;
    owner = Objects.requireNonNullElse(table.name().schema(), "");
  }

  TableDefinition read() throws SQLException {
    List<Attributes> columns =
        ofTable(COLUMNS, this::column).stream().filter(column -> !column.isPlain()).toList();
    indexes.addAll(ofTable(INDEXES, this::index));
    for (Constraint constraint : ofTable(CONSTRAINTS, OracleDefinitionReader::constraint)) {
      add(constraint);
    }
    if (table.kind().equals(TableKind.PARTITIONED.label())) {
      omitted.add("the partitions");
    }
    omitted.addAll(ofTable(TRIGGERS, row -> "the trigger \"" + row.getString(1) + "\""));
    String comment = String.join("", ofTable(COMMENT, row -> row.getString(1)));
    return new TableDefinition(
        "oracle", table.name(), comment, columns, indexes, checks, references, omitted);
  }

  private Attributes column(ResultSet row) throws SQLException {
    String name = row.getString(1);
    boolean virtual = text(row, 2).equals("YES");
    if (virtual) {
      omitted.add("the expression that generates \"" + name + "\"");
    }
    if (text(row, 3).equals("YES")) {
      omitted.add("DEFAULT ON NULL of \"" + name + "\"");
    }
    String comment = text(row, 4);
    String generation = text(row, 5);
    if (!generation.isEmpty()) {
      // The sequence of another account's table may be hidden.
      long next = row.getLong(6);
      long step = row.getLong(7);
      Identity identity =
          new Identity(step == 0 ? 1 : next, step == 0 ? 1 : step, generation.equals("ALWAYS"));
      return new Attributes(name, null, identity, "", comment, "");
    }
    String sql = text(row, 8).strip();
    boolean none = virtual || sql.isEmpty() || sql.equalsIgnoreCase("NULL");
    return new Attributes(name, none ? null : byDefault(sql), null, "", comment, "");
  }

  private static Default byDefault(String sql) {
    if (sql.matches("(?s)'(?:[^']++|'')++'")) {
      return new Default(
          Meaning.LITERAL, sql.substring(1, sql.length() - 1).replace("''", "'"), sql);
    } else if (sql.matches("-?[\\d.]+")) {
      return new Default(Meaning.LITERAL, sql, sql);
    }
    boolean now = sql.matches("(?i)SYSDATE|CURRENT_DATE|(SYS|CURRENT_|LOCAL)TIMESTAMP(\\(\\d\\))?");
    // The text is as it was written, and may end in a comment.
    return new Default(now ? Meaning.NOW : Meaning.UNKNOWN, "", sql + "\n");
  }

  private Index index(ResultSet row) throws SQLException {
    String name = row.getString(2);
    boolean unique = text(row, 3).equals("UNIQUE");
    if (!text(row, 4).matches("(FUNCTION-BASED )?NORMAL(/REV)?")) {
      return new Index(name, unique, false, List.of(), "");
    }
    List<IndexPart> parts = Sql.rows(connection, PARTS, this::part, text(row, 1), name);
    if (parts.stream().anyMatch(part -> part.column().isEmpty())) {
      String sql = parts.stream().map(IndexPart::sql).collect(Collectors.joining(", ", "(", ")"));
      return new Index(name, unique, false, List.of(), sql);
    }
    List<Part> plain =
        parts.stream().map(part -> new Part(part.column(), part.descending())).toList();
    return new Index(name, unique, false, plain, "");
  }

  /** Oracle keeps a descending column as an expression that is only its name. */
  private IndexPart part(ResultSet row) throws SQLException {
    String column = row.getString(1);
    boolean descending = text(row, 2).equals("DESC");
    String expression = text(row, 3);
    String sql = expression.isEmpty() ? syntax.quote(column) : expression;
    return new IndexPart(
        sql.matches(QUOTED) ? sql.substring(1, sql.length() - 1) : "",
        descending,
        sql + (descending ? " DESC" : ""));
  }

  private static Constraint constraint(ResultSet row) throws SQLException {
    return new Constraint(
        row.getString(1),
        row.getString(2),
        text(row, 3).equals("ENABLED"),
        text(row, 4).equals("VALIDATED"),
        text(row, 5).equals("DEFERRABLE") ? " DEFERRABLE INITIALLY " + text(row, 6) : "",
        text(row, 7),
        text(row, 8),
        text(row, 9),
        text(row, 10));
  }

  private void add(Constraint constraint) throws SQLException {
    String name = constraint.name();
    if (!constraint.enabled() || !constraint.validated()) {
      omitted.add("the constraint \"" + name + "\", which is disabled or not validated");
    } else if (constraint.type().equals("R")) {
      addReference(constraint);
    } else if (constraint.type().equals("U")) {
      List<String> key = Sql.texts(connection, KEY, owner, name);
      String sql =
          key.stream().map(syntax::quote).collect(Collectors.joining(", ", "(", ")"))
              + constraint.deferral();
      indexes.add(
          new Index(
              name, true, true, key.stream().map(column -> new Part(column, false)).toList(), sql));
    } else if (!constraint.condition().matches(QUOTED + " IS NOT NULL")) {
      checks.add(
          new Check(name, "CHECK (" + constraint.condition() + "\n)" + constraint.deferral()));
    }
  }

  private void addReference(Constraint key) throws SQLException {
    List<String> parent = Sql.texts(connection, PARENT, key.parentOwner(), key.parentKey());
    if (parent.isEmpty()) {
      omitted.add("the foreign key \"" + key.name() + "\", whose parent the account cannot see");
      return;
    }
    String actions =
        key.deleteRule().matches("CASCADE|SET NULL") ? "ON DELETE " + key.deleteRule() : "";
    references.add(
        new Reference(
            key.name(),
            Sql.texts(connection, KEY, owner, key.name()),
            new TableName(key.parentOwner(), parent.get(0)),
            Sql.texts(connection, KEY, key.parentOwner(), key.parentKey()),
            actions,
            (actions + key.deferral()).strip(),
            true));
  }

  private <T> List<T> ofTable(String sql, Sql.RowMapper<T> reader) throws SQLException {
    return Sql.rows(connection, sql, reader, owner, table.name().name());
  }

  private static String text(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }
}
