package io.ladle.api.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table has beyond its columns' types and its primary key. Its SQL comes from a database's
 * catalogue and is run as it is, so a source must never fill one from a file. The empty text stands
 * for none.
 *
 * @param dialect the dialect in which its SQL is written
 * @param name the table, as its references name it
 * @param columns the columns that have any attribute
 * @param omitted what else the table has, each in a few words for the user
 */
public record TableDefinition(
    String dialect,
    TableName name,
    String comment,
    List<Attributes> columns,
    List<Index> indexes,
    List<Check> checks,
    List<Reference> references,
    List<String> omitted) {

  public TableDefinition {
    columns = List.copyOf(columns);
    indexes = List.copyOf(indexes);
    checks = List.copyOf(checks);
    references = List.copyOf(references);
    omitted = List.copyOf(omitted);
  }

  /**
   * What one column has.
   *
   * @param onUpdate SQL for the value that every update gives it
   * @param collation the clause that follows its type, such as {@code COLLATE "C"}
   */
  public record Attributes(
      String column,
      @Nullable Default byDefault,
      @Nullable Identity identity,
      String onUpdate,
      String comment,
      String collation) {

    /** Whether it has no more than a collation. */
    public boolean isPlain() {
      return byDefault == null && identity == null && onUpdate.isEmpty() && comment.isEmpty();
    }
  }

  /**
   * A column's default.
   *
   * @param value a literal's text, with a boolean as {@code true} or {@code false}, or as 1 or 0
   * @param sql the default in its own dialect
   */
  public record Default(Meaning meaning, String value, String sql) {}

  /** What a default means to a database of another kind. */
  public enum Meaning {
    LITERAL,
    NOW,
    TODAY,
    RANDOM_UUID,
    UNKNOWN
  }

  /**
   * A column's counter.
   *
   * @param next the value that it would give next
   * @param always whether an insert may give a value only if it insists
   */
  public record Identity(long next, long step, boolean always) {}

  /**
   * An index or a unique key.
   *
   * @param constraint whether it is declared as a constraint
   * @param parts its columns, or none if no other kind of database could have it
   * @param sql what follows its name and its table's in its own dialect
   */
  public record Index(
      String name, boolean unique, boolean constraint, List<Part> parts, String sql) {
    public Index {
      parts = List.copyOf(parts);
    }

    public List<String> columns() {
      return parts.stream().map(Part::column).toList();
    }
  }

  /** One column of an index. */
  public record Part(String column, boolean descending) {}

  /**
   * Any other constraint on the table's rows.
   *
   * @param sql what follows its name in its own dialect, such as {@code CHECK (n > 0)}
   */
  public record Check(String name, String sql) {}

  /**
   * A foreign key.
   *
   * @param actions its {@code ON DELETE} and {@code ON UPDATE} clauses in standard SQL
   * @param sql all that follows the parent's columns in its own dialect
   * @param validated whether the table's rows are known to obey it
   */
  public record Reference(
      String name,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      String actions,
      String sql,
      boolean validated) {
    public Reference {
      columns = List.copyOf(columns);
      parentColumns = List.copyOf(parentColumns);
    }
  }
}
