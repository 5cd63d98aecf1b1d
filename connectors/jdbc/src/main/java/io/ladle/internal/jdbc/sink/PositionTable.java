package io.ladle.internal.jdbc.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.TableName;
import io.ladle.api.position.Contents;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.internal.jdbc.PositionJson;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * One target's rows in the table {@code ladle_positions} beside it: how far each incremental job
 * has loaded it. Positions are void once their target has been dropped.
 */
final class PositionTable {
  /** A position that was set while its target was absent is meant for the table yet to be made. */
  private record Row(String name, String run, String json, boolean early) {}

  private static final int VERSION = 1;
  private static final List<Column> COLUMNS =
      List.of(
          new Column("position_id", DataType.string(32)),
          new Column("target_table", DataType.string(256)),
          new Column("position_name", DataType.STRING),
          new Column("run_id", DataType.string(64)),
          new Column("set_early", DataType.INT32),
          new Column("format_version", DataType.INT32),
          new Column("position_json", DataType.STRING));

  private final Link link;
  private final TableName target;
  private final TableName name;

  PositionTable(Link link, TableName target) {
    this.link = link;
    this.target = target;
    name = new TableName(target.schema(), link.dialect().syntax().fold("ladle_positions"));
  }

  /** The statement that makes the table, if it is absent. */
  Optional<String> creation() throws SQLException {
    return link.ownCreation(name, COLUMNS, 1);
  }

  /** Outside a transaction. */
  void createIfAbsent() throws SQLException {
    link.createOwnIfAbsent(name, COLUMNS, 1);
  }

  Map<String, Position> read() throws IOException, SQLException {
    List<Row> rows = rows();
    boolean present = link.find(target).isPresent();
    Map<String, Position> positions = new TreeMap<>();
    for (Row row : rows) {
      if (present || row.early()) {
        positions.put(row.name(), PositionJson.read(row.json()));
      }
    }
    return positions;
  }

  /** Whether the target has rows, unless this account may only write to it. */
  Optional<Contents> contents() throws SQLException {
    if (link.find(target).isEmpty()) {
      return Optional.of(new Contents(target.toString(), true));
    }
    String label = link.quote("one");
    String first =
        link.dialect()
            .paging()
            .page(
                "SELECT 1 AS " + label + " FROM " + link.quote(target),
                List.of(label),
                0,
                OptionalLong.of(1));
    Savepoint before = link.hasSavepoints() ? link.connection().setSavepoint() : null;
    try {
      return Optional.of(new Contents(target.toString(), link.numbers(first)[0] == 0));
    } catch (SQLException e) {
      if (before == null || !String.valueOf(e.getSQLState()).startsWith("42")) {
        throw e;
      }
      link.connection().rollback(before);
      return Optional.empty();
    }
  }

  /**
   * Removes the other jobs' positions if the target has lost their rows. Once this job has filled
   * it again, they could no longer tell.
   */
  private void removeEmptied(String own) throws IOException, SQLException {
    List<Row> others = rows().stream().filter(row -> !row.name().equals(own)).toList();
    Optional<Contents> empty =
        others.isEmpty() ? Optional.empty() : contents().filter(Contents::empty);
    if (empty.isEmpty()) {
      return;
    }
    for (Row row : others) {
      if (PositionJson.read(row.json()).hasFilled(empty.get(), true)) {
        remove(row.name(), row.run());
      }
    }
  }

  /**
   * Removes the void positions. Those that a rival stores after making the target are safe, since
   * the rows are read before the target is looked for.
   *
   * @return whether the target is absent
   */
  boolean removeVoid() throws SQLException {
    List<Row> rows = rows();
    if (link.find(target).isPresent()) {
      return false;
    }
    for (Row row : rows) {
      if (!row.early()) {
        remove(row.name(), row.run());
      }
    }
    return true;
  }

  /**
   * Changes a position in the current transaction, after any rival's has ended.
   *
   * @throws LadleException if it is no longer the one that the move expects
   */
  void apply(Move move, boolean early) throws IOException, SQLException {
    Position to = move.to();
    if (move.expected().isEmpty()
        ? rows().stream().anyMatch(row -> row.name().equals(move.name()))
        : !remove(move.name(), move.expected())) {
      throw move.overtaken();
    }
    if (to == null) {
      return;
    }
    if (move.reloads()) {
      removeEmptied(move.name());
    }
    String sql =
        "INSERT INTO %s (%s) VALUES (?, ?, ?, ?, ?, ?, ?)"
            .formatted(
                link.quote(name), String.join(", ", COLUMNS.stream().map(Column::name).toList()));
    try (PreparedStatement insert = link.connection().prepareStatement(sql)) {
      insert.setString(1, id(move.name()));
      insert.setString(2, target.name());
      insert.setString(3, move.name());
      insert.setString(4, to.run());
      insert.setInt(5, early ? 1 : 0);
      insert.setInt(6, VERSION);
      insert.setString(7, PositionJson.write(to));
      insert.executeUpdate();
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("23")) {
        throw move.overtaken();
      }
      throw e;
    }
  }

  private boolean remove(String position, String run) throws SQLException {
    String sql = "DELETE FROM " + link.quote(name) + " WHERE position_id = ? AND run_id = ?";
    try (PreparedStatement delete = link.connection().prepareStatement(sql)) {
      delete.setString(1, id(position));
      delete.setString(2, run);
      return delete.executeUpdate() == 1;
    }
  }

  private List<Row> rows() throws SQLException {
    List<Row> rows = new ArrayList<>();
    if (link.find(name).isEmpty()) {
      return rows;
    }
    String sql =
        "SELECT format_version, position_id, position_name, run_id, position_json, set_early FROM %s WHERE target_table = ?"
            .formatted(link.quote(name));
    try (PreparedStatement query = link.connection().prepareStatement(sql)) {
      query.setString(1, target.name());
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          if (row.getInt(1) != VERSION) {
            throw new LadleException(
                "a newer Ladle has stored a position of %s in %s; use that Ladle"
                    .formatted(target, name));
          }
          String id = row.getString(2);
          Row found =
              new Row(row.getString(3), row.getString(4), row.getString(5), row.getInt(6) == 1);
          // The column's collation may take two tables' names for one.
          if (id.equals(id(found.name()))) {
            rows.add(found);
          }
        }
      }
    }
    return rows;
  }

  private String id(String position) {
    return Hashing.sha256()
        .hashString(target.name() + '\0' + position, UTF_8)
        .toString()
        .substring(0, 32);
  }
}
