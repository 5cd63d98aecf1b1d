package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;

/** The SQL by which queries of the catalogue name a table. */
final class Relations {
  private Relations() {}

  static String oid(SqlSyntax syntax, TableName table) {
    return syntax.literal(syntax.quote(table)) + "::regclass";
  }

  /**
   * A recursive query's member, {@code tree(oid)}: a relation and all that inherit from it.
   *
   * @param root SQL for the relation's OID
   */
  static String tree(String root) {
    return "tree(oid) AS (SELECT "
        + root
        + " UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)";
  }
}
