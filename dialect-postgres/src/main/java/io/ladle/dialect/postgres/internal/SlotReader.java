package io.ladle.dialect.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** One run's use of a job's slot. It only peeks, so a run that fails has taken nothing away. */
final class SlotReader implements ChangeLog.Reader {
  /** A key lies near the start of nearly every row, and the driver holds a whole fetch. */
  private static final int LONGEST_MESSAGE = 16 << 10;

  private static final int FETCH_ROWS = 512;

  private static final String SETTINGS =
      """
      SELECT lack FROM pg_roles r, LATERAL (VALUES
        (current_setting('server_version_num')::int < 110000, 'needs PostgreSQL 11 or later'),
        (pg_is_in_recovery(), 'cannot be followed on a standby; name the primary in "url"'),
        (current_setting('wal_level') <> 'logical',
          'needs wal_level = logical: run ALTER SYSTEM SET wal_level = logical, and restart the server'),
        (NOT (rolsuper OR rolreplication OR EXISTS (SELECT FROM pg_roles g
            WHERE g.rolname = 'rds_replication' AND pg_has_role(g.oid, 'USAGE'))),
          format('needs the right to replicate: run ALTER ROLE %%I REPLICATION', current_user)),
        ((SELECT count(*) FROM pg_replication_slots WHERE slot_name <> %s)
            >= current_setting('max_replication_slots')::int,
          'needs a free replication slot: drop one, or raise max_replication_slots and restart the server')
      ) AS setting(lacking, lack) WHERE r.rolname = current_user AND lacking""";

  /** Only autovacuum has an id and no user. */
  private static final String WRITERS =
      """
      SELECT backend_xid::text FROM pg_stat_activity
      WHERE datname = current_database() AND backend_xid IS NOT NULL AND usesysid IS NOT NULL
      UNION SELECT transaction::text FROM pg_prepared_xacts WHERE database = current_database()""";

  private final Connection connection;
  private final Slot slot;
  private final Publication publication;
  private final Map<Table, List<Publication.Part>> parts = new LinkedHashMap<>();

  /** Where the slot stood before the snapshot was taken. */
  private String confirmed = "";

  SlotReader(Connection connection, Slot slot, Publication publication) {
    this.connection = connection;
    this.slot = slot;
    this.publication = publication;
  }

  @Override
  public List<String> lacks() throws SQLException {
    List<String> lacking =
        new ArrayList<>(Sql.texts(connection, SETTINGS.formatted(slot.literal())));
    for (Table table : publication.tables()) {
      parts.put(table, publication.parts(table));
    }
    Optional<Publication.State> state = publication.state();
    if (state.filter(found -> !found.complete()).isPresent()) {
      lacking.add(
          "needs the publication %s to publish insert, update and delete".formatted(slot.name()));
    }
    List<String> statements = new ArrayList<>();
    String mayCreate = "SELECT has_database_privilege(current_database(), 'CREATE')";
    boolean allowed =
        state.isPresent()
            ? state.get().owned()
            : Sql.rows(connection, mayCreate, row -> row.getBoolean(1)).get(0);
    if (state.isEmpty()) {
      statements.add(publication.creation());
    }
    List<Publication.Part> absent = unpublished();
    if (!absent.isEmpty()) {
      statements.add(publication.adding(absent));
    }
    if (!statements.isEmpty() && !(allowed && absent.stream().allMatch(Publication.Part::owned))) {
      lacking.add(
          "needs a publication. This account can keep it only with CREATE on the database, and as the owner of the tables; or have their owner run: "
              + String.join("; ", statements));
    }
    return lacking;
  }

  private List<Publication.Part> unpublished() {
    return parts.entrySet().stream()
        .filter(table -> Publication.obstacle(table.getKey(), table.getValue()).isEmpty())
        .flatMap(table -> table.getValue().stream())
        .filter(part -> !part.listed() && !part.implied())
        .toList();
  }

  @Override
  public Optional<String> loss(String position) throws SQLException {
    Optional<Slot.State> state = slot.state();
    if (state.isEmpty()) {
      return Optional.of("the replication slot " + slot.name() + " is gone");
    }
    if (state.get().lost()) {
      return Optional.of("the server has given up the WAL of the replication slot " + slot.name());
    }
    return publication.state().isEmpty()
        ? Optional.of("the publication " + slot.name() + " is gone")
        : Optional.empty();
  }

  /** A slot cannot decode what was written while its publication did not exist. */
  @Override
  public boolean subscribe() throws SQLException {
    Optional<Slot.State> state = slot.idleState();
    Optional<Publication.State> published = publication.state();
    boolean usable = state.filter(found -> !found.lost()).isPresent() && published.isPresent();
    if (!usable) {
      slot.drop();
    }
    if (published.isEmpty()) {
      Sql.execute(connection, publication.creation());
    }
    List<Publication.Part> absent = unpublished();
    if (!absent.isEmpty()) {
      Sql.execute(connection, publication.adding(absent));
    }
    List<Publication.Part> harmed =
        parts.values().stream()
            .flatMap(List::stream)
            .filter(part -> part.listed() && part.flaw() != null)
            .distinct()
            .toList();
    for (Publication.Part part : harmed) {
      if (published.filter(Publication.State::owned).isPresent()) {
        publication.remove(part);
      }
    }
    if (!usable) {
      slot.create();
    }
    return !usable;
  }

  @Override
  public Set<String> writers() throws SQLException {
    return Set.copyOf(Sql.texts(connection, WRITERS));
  }

  @Override
  public Optional<String> obstacle(Table table) {
    return Publication.obstacle(table, Objects.requireNonNull(parts.get(table)));
  }

  /** TRUNCATE and every rewrite give a table a new file, and partitions come and go unlogged. */
  @Override
  public String stamp(Table table) throws SQLException {
    List<Publication.Part> now = publication.parts(table);
    parts.put(table, now);
    String text =
        now.stream().map(Publication.Part::stamp).toList() + "" + publication.columns(table);
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  @Override
  public String describe() throws SQLException {
    return slot.state()
        .map(
            state -> "the slot %s, which holds back %s of WAL".formatted(slot.name(), state.size()))
        .orElse("a run makes the slot and the publication " + slot.name());
  }

  @Override
  public void beforeSnapshot() throws SQLException {
    confirmed = confirmed();
  }

  private String confirmed() throws SQLException {
    return slot.idleState()
        .map(Slot.State::confirmed)
        .orElseThrow(
            () -> new ChangeLog.LostException("the replication slot " + slot.name() + " is gone"));
  }

  @Override
  public String read(Connection snapshot, Map<TableName, String> from, ChangeLog.Listener changes)
      throws SQLException {
    Visibility seen =
        Visibility.parse(Sql.texts(snapshot, "SELECT txid_current_snapshot()").get(0));
    // Only flushed WAL is decoded, and a commit need not wait for that. This one does.
    Sql.execute(connection, "SET synchronous_commit = local");
    String end = Sql.texts(connection, "SELECT pg_logical_emit_message(true, 'ladle', '')").get(0);
    slot.idleState();
    PgOutput decoder = new PgOutput(seen, changes);
    for (Map.Entry<Table, List<Publication.Part>> table : parts.entrySet()) {
      String start = from.get(table.getKey().name());
      if (start == null) {
        continue;
      }
      long at = Slot.parse(start);
      if (at < Slot.parse(confirmed) || at > Slot.parse(end)) {
        changes.all(table.getKey().name(), "the slot no longer starts at the table's position");
      } else {
        table.getValue().forEach(part -> decoder.follow(part.oid(), table.getKey(), at));
        decoder.follow(publication.oid(table.getKey()), table.getKey(), at);
      }
    }
    peek(end, decoder);
    if (!confirmed().equals(confirmed)) {
      // What it has passed may hold changes that the snapshot sees, and others that it does not. So
      // this run reads all rows, and leaves a position from which the next one does too.
      from.keySet().forEach(table -> changes.all(table, "another run has moved the slot"));
      return confirmed;
    }
    return Slot.print(Math.min(Slot.parse(end), decoder.firstUnseen()));
  }

  private void peek(String end, PgOutput decoder) throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      String sql =
          ("SELECT CASE WHEN get_byte(data, 0) = ascii('R') THEN data ELSE substring(data FOR %1$s) END"
                  + " FROM pg_logical_slot_peek_binary_changes(%2$s, %3$s, NULL,"
                  + " 'proto_version', '1', 'publication_names', %2$s)")
              .formatted(LONGEST_MESSAGE, slot.literal(), slot.syntax().literal(end));
      try (ResultSet messages = statement.executeQuery(sql)) {
        while (messages.next()) {
          decoder.accept(ByteBuffer.wrap(messages.getBytes(1)));
        }
      }
    }
    connection.setAutoCommit(true);
  }
}
