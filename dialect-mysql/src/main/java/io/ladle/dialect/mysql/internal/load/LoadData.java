package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.Batch;
import io.ladle.api.dialect.BulkLoader;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.dialect.mysql.internal.driver.Client;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * {@code LOAD DATA LOCAL} from memory. With LOCAL the server skips or bends a bad row and only
 * warns, so any warning, and any count but the right one, is an error here.
 */
final class LoadData implements BulkLoader {
  private static final Pattern AT_ROW = Pattern.compile(" at row [0-9]+$");

  @Override
  public Inserter open(Connection connection, Load load) throws SQLException, UnavailableException {
    try (Statement statement = connection.createStatement();
        ResultSet allowed = statement.executeQuery("SELECT @@local_infile")) {
      if (!allowed.next() || allowed.getInt(1) == 0) {
        throw new UnavailableException("the server's local_infile is off");
      }
    }
    Optional<String> obstacle = Client.of(connection).obstacleToLoad(connection);
    if (obstacle.isPresent()) {
      throw new UnavailableException("the connection has " + obstacle.get());
    }
    return new Sender(connection, sql(load), new TabbedRows(load.fields()));
  }

  /**
   * The stream is declared binary so that bytes pass unharmed. That suits columns in UTF-8 too; all
   * other text goes through a variable, to be converted. Even ASCII must: MariaDB would store any
   * byte in it, with no warning.
   */
  private static String sql(Load load) {
    SqlSyntax syntax = new MySqlSyntax();
    StringJoiner columns = new StringJoiner(", ", " (", ")");
    StringJoiner conversions = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (int i = 0; i < load.fields().size(); i++) {
      Load.Field field = load.fields().get(i);
      String name = syntax.quote(field.name());
      if (needsConversion(field.column())) {
        columns.add("@c" + i);
        conversions.add(name + " = CONVERT(@c" + i + " USING utf8mb4)");
      } else {
        columns.add(name);
      }
    }
    return "LOAD DATA LOCAL INFILE 'ladle' INTO TABLE "
        + syntax.quote(load.table())
        + " CHARACTER SET binary FIELDS TERMINATED BY X'09' ESCAPED BY X'5C'"
        + " LINES TERMINATED BY X'0A'"
        + columns
        + conversions;
  }

  private static boolean needsConversion(TargetColumn column) {
    return Set.of("json", "uuid", "inet4", "inet6").contains(column.column().typeName())
        || column.declaration().matches("(?s).* CHARACTER SET (?!utf8)\\w+ COLLATE \\w+");
  }

  private record Sender(Connection connection, String sql, TabbedRows rows) implements Inserter {
    @Override
    public String name() {
      return "LOAD DATA LOCAL";
    }

    @Override
    public void insert(List<Batch> batches) throws SQLException {
      encode(batches).insert();
    }

    @Override
    public Encoded encode(List<Batch> batches) {
      long sent = batches.stream().mapToLong(Batch::size).sum();
      InputStream data = rows.encode(batches);
      return () -> load(data, sent);
    }

    private long load(InputStream data, long sent) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        long stored = Client.of(connection).load(statement, sql, data);
        requireNoWarning(statement);
        if (stored != sent) {
          throw new SQLException("the server stored " + stored + " of " + sent + " rows", "22000");
        }
        return stored;
      }
    }

    private static void requireNoWarning(Statement statement) throws SQLException {
      try (ResultSet first = statement.executeQuery("SHOW WARNINGS LIMIT 1")) {
        if (first.next()) {
          // The server counts rows from the start of this statement, which means nothing to a user.
          String message = AT_ROW.matcher(first.getString("Message")).replaceFirst("");
          throw new SQLException(message, "22000", first.getInt("Code"));
        }
      }
      // With max_error_count at 0 the server counts warnings but keeps none.
      try (ResultSet count = statement.executeQuery("SHOW COUNT(*) WARNINGS")) {
        if (count.next() && count.getLong(1) > 0) {
          throw new SQLException(
              "the server changed or skipped a value, and kept no reason", "22000");
        }
      }
    }
  }
}
