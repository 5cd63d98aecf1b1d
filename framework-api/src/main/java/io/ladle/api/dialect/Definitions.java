package io.ladle.api.dialect;

import io.ladle.api.data.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * How a database tells and makes what a table has beyond its columns and primary key.
 *
 * <p>Each list of SQL holds alternatives, best first: the engine runs them until one works, and
 * tells the user of a part for which none does. The SQL in a part that it hands over is empty
 * unless it is in this dialect.
 */
public interface Definitions {

  /** The table's definition, from the catalogue. */
  TableDefinition read(Connection connection, Table table) throws SQLException;

  /**
   * A column of the table that is being defined.
   *
   * @param column its name, the type of its values, and whether it allows NULL
   * @param declaration its type as SQL
   */
  record Declared(Column column, String declaration) {}

  /** A type from {@link Loading#typeFor} with one of this dialect's collations, if it can be. */
  String collated(Connection connection, String type, String collation) throws SQLException;

  /**
   * Makes an empty table that only this session sees, and that ends with it. A plan tries SQL on
   * it.
   *
   * @param name a name with no schema
   * @return the empty text if there is no such table, so that only a run learns what is refused
   */
  default String createScratch(TableName name, List<String> definitions) {
    return "";
  }

  /**
   * What follows a new column's type to make it count, where that is not left to {@link
   * #attributes}. The dialect's {@link Loading} then moves the counter past the loaded values.
   */
  default Optional<String> identityClause(TableDefinition.Identity identity) {
    return Optional.empty();
  }

  /** Whether a column's comment needs a statement apart from that for its other attributes. */
  default boolean commentsApart() {
    return false;
  }

  /**
   * Whether an error means that the database cannot have a part as it was asked for. A row that
   * breaks it, a missing grant or a full disk is no such error.
   */
  boolean isRefusal(SQLException error);

  /** Whether an error means only that the scratch table cannot have what a real one can. */
  default boolean isLimitOfScratch(SQLException error) {
    return false;
  }

  /**
   * Gives a column that has none all of its attributes but the collation. A counter goes on past
   * the values that are loaded. The default or the counter alone decides which ways there are.
   */
  List<String> attributes(TableName table, Declared column, TableDefinition.Attributes attributes);

  /**
   * Makes an index, under another name if its own is taken.
   *
   * @param columns one for each of its parts
   */
  List<String> index(TableName table, TableDefinition.Index index, List<Declared> columns);

  /** Gives a table a comment. */
  List<String> comment(TableName table, String comment);

  /** Whether a table may have a foreign key whose rows are not checked as it is made. */
  default boolean hasUnvalidatedKeys() {
    return false;
  }
}
