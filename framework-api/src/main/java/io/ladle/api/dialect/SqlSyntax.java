package io.ladle.api.dialect;

/** How a database writes names and text. The defaults are standard SQL. */
public interface SqlSyntax {
  /** A name, quoted so that it stands for exactly this text. */
  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A table's name, quoted and qualified. */
  default String quote(TableName table) {
    String schema = table.schema();
    return (schema == null ? "" : quote(schema) + ".") + quote(table.name());
  }

  /** A literal for exactly this text, in any session that the dialect's connector opens. */
  default String literal(String text) {
    return '\'' + text.replace("'", "''") + '\'';
  }

  /** A condition that holds where a value is NULL, and nowhere else. */
  default String isNull(String value) {
    return value + " IS NULL";
  }

  /** A query in parentheses, as a table whose rows come in the order of the query's own. */
  default String inOrder(String enclosed) {
    return enclosed;
  }

  /** The name that the database reads when it is written with no quotes. */
  String fold(String unquoted);

  /** The characters that may enclose a name. */
  default String quoteCharacters() {
    return "\"";
  }
}
