package io.ladle.dialect.postgres.internal;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.Sql;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Refuses the names that the server would cut with a mere notice. Two of them could mean one table,
 * and a new table would not have the name under which its position is stored.
 */
final class NameLengths {
  /** Unless the server was built with another limit, or its encoding is more compact. */
  private static final int USUAL_BYTES = 63;

  private NameLengths() {}

  static void require(Connection connection, String name) throws SQLException {
    if (name.getBytes(StandardCharsets.UTF_8).length <= USUAL_BYTES) {
      return;
    }
    String kept =
        Sql.texts(connection, "SELECT " + new PostgresSyntax().literal(name) + "::name").get(0);
    if (!kept.equals(name)) {
      throw new LadleException(
          "the name \"%s\" is too long for PostgreSQL, which would cut it to \"%s\"; use a shorter one"
              .formatted(name, kept));
    }
  }
}
