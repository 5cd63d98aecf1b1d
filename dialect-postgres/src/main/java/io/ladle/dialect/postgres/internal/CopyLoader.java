package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.BulkLoader;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Inserts by COPY: binary if Ladle knows the binary form of every column, and else text. */
final class CopyLoader implements BulkLoader {
  /** What COPY would refuse, or do otherwise than INSERT. */
  private static final String OBSTACLE =
      """
      SELECT CASE WHEN relkind = 'v' THEN 'COPY cannot write to a view'
        WHEN row_security_active(oid) THEN 'COPY cannot write to a table with row-level security'
        ELSE 'COPY would ignore the table''s rules' END
      FROM pg_class c WHERE oid = to_regclass(%s) AND (relkind = 'v' OR row_security_active(oid)
        OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '3'))""";

  private final LoadSql sql;

  CopyLoader(LoadSql sql) {
    this.sql = sql;
  }

  @Override
  public Inserter open(Connection connection, Load load) throws SQLException, UnavailableException {
    String table = sql.syntax().quote(load.table());
    if (!load.staged()) {
      List<String> obstacle =
          Sql.texts(connection, OBSTACLE.formatted(sql.syntax().literal(table)));
      if (!obstacle.isEmpty()) {
        throw new UnavailableException(obstacle.get(0));
      }
    }
    boolean binary = load.fields().stream().allMatch(BinaryRows::canWrite);
    for (Load.Field field : load.fields()) {
      String type = field.column().column().typeName();
      if (TypeName.parse(type).scale() < 0 || (!binary && type.equals("money"))) {
        throw new UnavailableException("COPY could change the " + type + " in " + field.name());
      }
    }
    String format = binary ? "binary" : "text";
    return new Copier(
        format + " COPY",
        connection,
        "COPY %s (%s) FROM STDIN (FORMAT %s)".formatted(table, sql.names(load.fields()), format),
        binary ? new BinaryRows(load.fields()) : new TextRows(load.fields()),
        new CopyBuffer(),
        new CopyPages());
  }

  @Override
  public Optional<RowEncoding> encoding(Schema schema) {
    return Optional.of(BinaryContent.encoding(schema));
  }

  @Override
  public void decode(Batch batch) {
    BytesVector encoded = batch.holdEncoded();
    CopyRowDecoder decoder = new CopyRowDecoder(batch);
    for (int row = 0; row < batch.size(); row++) {
      if (!encoded.isNull(row)) {
        decoder.row(encoded.buffer(), encoded.start(row), row);
        encoded.setNull(row);
      }
    }
  }

  /** Writes rows in one of COPY's formats. */
  interface RowWriter {
    default boolean takesEncoded() {
      return false;
    }

    void write(List<Batch> batches, CopyBuffer out) throws SQLException;
  }

  /** Gives a COPY all its bytes. */
  @FunctionalInterface
  private interface Content {
    void sendTo(CopyBuffer.Drain drain) throws SQLException;
  }

  private record Copier(
      String name,
      Connection connection,
      String statement,
      RowWriter rows,
      CopyBuffer buffer,
      CopyPages pages)
      implements Inserter {
    @Override
    public boolean takesEncoded() {
      return rows.takesEncoded();
    }

    @Override
    public void insert(List<Batch> batches) throws SQLException {
      insertAndCount(batches);
    }

    @Override
    public long insertAndCount(List<Batch> batches) throws SQLException {
      return copy(drain -> write(batches, drain));
    }

    @Override
    public Encoded encode(List<Batch> batches) throws SQLException {
      pages.clear();
      write(batches, pages);
      return () -> copy(pages::sendTo);
    }

    private void write(List<Batch> batches, CopyBuffer.Drain drain) throws SQLException {
      buffer.start(drain);
      rows.write(batches, buffer);
      buffer.flush();
    }

    private long copy(Content content) throws SQLException {
      CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
      try {
        content.sendTo(copy::writeToCopy);
      } catch (SQLException | RuntimeException e) {
        abandon(copy, e);
        throw e;
      }
      // The count is lower only where a trigger drops or reroutes rows, as it may in any insert.
      return copy.endCopy();
    }

    private static void abandon(CopyIn copy, Exception cause) {
      try {
        if (copy.isActive()) {
          copy.cancelCopy();
        }
      } catch (SQLException e) {
        cause.addSuppressed(e);
      }
    }
  }
}
