package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.dialect.Load;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Upserts in any database: it updates each row by its key, and inserts it if that finds none. Rows
 * go one by one, since a later one may have the key of an earlier.
 */
record MatchingSender(Link link, Load load) implements Sender {

  @Override
  public String name() {
    return "an update of each row, or else an insert";
  }

  @Override
  public long send(List<Batch> batches) throws SQLException {
    boolean updates = !load.values().isEmpty();
    ParameterBinder ofRow = new ParameterBinder(load, link.sql().parameters(load));
    ParameterBinder ofMatch = updates ? ofRow : new ParameterBinder(load, load.key());
    Connection connection = link.connection();
    long skipped = 0;
    try (PreparedStatement match =
            connection.prepareStatement(updates ? link.sql().updateRow(load) : lookUp());
        PreparedStatement insert = connection.prepareStatement(link.sql().insertRow(load))) {
      for (Batch batch : batches) {
        for (int row = 0; row < batch.size(); row++) {
          ofMatch.bind(match, batch, row);
          if (updates ? match.executeUpdate() == 0 : findsNone(match)) {
            ofRow.bind(insert, batch, row);
            skipped += insert.executeUpdate() == 0 ? 1 : 0;
          }
        }
      }
    }
    return skipped;
  }

  private String lookUp() {
    return load.key().stream()
        .map(field -> link.quote(field.name()) + " = " + field.binding().parameter())
        .collect(
            Collectors.joining(
                " AND ", "SELECT 1 FROM " + link.quote(load.table()) + " WHERE ", ""));
  }

  private static boolean findsNone(PreparedStatement query) throws SQLException {
    try (ResultSet rows = query.executeQuery()) {
      return !rows.next();
    }
  }
}
