package io.ladle.internal.jdbc.sink;

import io.ladle.api.position.Contents;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.TableNames;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A target's positions as they are read and set outside any run. */
record TargetPositions(JdbcDatabase database, String written) implements PositionStore {
  @Override
  public Map<String, Position> read() throws IOException {
    try (Connection connection = database.connect()) {
      Link link = Link.of(database, connection);
      return table(link).read();
    } catch (SQLException e) {
      throw database.failure("cannot read the positions of " + written, e);
    }
  }

  @Override
  public void apply(Move move) throws IOException {
    try (Connection connection = database.connect()) {
      Link link = Link.of(database, connection);
      PositionTable positions = table(link);
      positions.createIfAbsent();
      try {
        positions.apply(move, positions.removeVoid());
        connection.commit();
      } finally {
        // Some drivers commit as they close.
        link.recover();
      }
    } catch (SQLException e) {
      throw database.failure("cannot set a position of " + written, e);
    }
  }

  @Override
  public Optional<Contents> contents() throws IOException {
    try (Connection connection = database.connect()) {
      Link link = Link.of(database, connection);
      return table(link).contents();
    } catch (SQLException e) {
      throw database.failure("cannot look for rows in " + written, e);
    }
  }

  /** A dialect may learn how names fold only from a connection. */
  private PositionTable table(Link link) throws SQLException {
    return new PositionTable(link, link.resolve(new TableNames(link.dialect()).parse(written)));
  }
}
