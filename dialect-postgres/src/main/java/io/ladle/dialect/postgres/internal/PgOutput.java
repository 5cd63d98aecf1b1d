package io.ladle.dialect.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Table;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the changed keys from the messages of {@code pgoutput}, in version 1 of its protocol. */
final class PgOutput {
  private record Followed(Table table, long from) {}

  /**
   * A table as the log has described it.
   *
   * @param identity the columns whose old values it gives
   */
  private record Relation(List<String> columns, Set<String> identity) {}

  private final Visibility snapshot;
  private final ChangeLog.Listener changes;
  private final Map<Integer, Set<Followed>> followed = new HashMap<>();
  private final Map<Integer, Relation> relations = new HashMap<>();
  private long commit;
  private boolean seen;
  private long firstUnseen = Long.MAX_VALUE;

  PgOutput(Visibility snapshot, ChangeLog.Listener changes) {
    this.snapshot = snapshot;
    this.changes = changes;
  }

  /** Counts a relation's changes as a table's, if they were committed at or after a position. */
  void follow(long relation, Table table, long from) {
    followed.computeIfAbsent((int) relation, oid -> new HashSet<>()).add(new Followed(table, from));
  }

  /** Where the first transaction that the snapshot does not see was committed. */
  long firstUnseen() {
    return firstUnseen;
  }

  /** Takes a message. One about a row may have been cut short. */
  void accept(ByteBuffer message) {
    byte kind = message.get();
    switch (kind) {
      case 'B' -> {
        commit = message.getLong();
        message.getLong();
        seen = snapshot.sees(message.getInt());
        firstUnseen = seen ? firstUnseen : Math.min(firstUnseen, commit);
      }
      case 'R' -> describe(message);
      case 'I', 'U', 'D' -> {
        int oid = message.getInt();
        for (Followed table : followed.getOrDefault(oid, Set.of())) {
          if (seen && commit >= table.from()) {
            change(
                table.table(),
                Objects.requireNonNull(relations.get(oid)),
                message.slice(),
                kind == 'U');
          }
        }
      }
      default -> {
        // TRUNCATE shows in a table's stamp, and the other messages name no row.
      }
    }
  }

  private void describe(ByteBuffer message) {
    int oid = message.getInt();
    name(message);
    name(message);
    message.get();
    Relation relation = new Relation(new ArrayList<>(), new HashSet<>());
    for (int left = message.getShort(); left > 0; left--) {
      boolean identifies = (message.get() & 1) != 0;
      String column = name(message);
      message.getLong();
      relation.columns().add(column);
      if (identifies) {
        relation.identity().add(column);
      }
    }
    relations.put(oid, relation);
  }

  private static String name(ByteBuffer message) {
    int start = message.position();
    int length = 0;
    while (message.get() != 0) {
      length++;
    }
    return new String(message.array(), message.arrayOffset() + start, length, UTF_8);
  }

  /** An update gives the old key first, if it has changed or the identity is the whole row. */
  private void change(Table table, Relation relation, ByteBuffer rows, boolean updates) {
    List<String> key = table.primaryKey();
    if (!relation.identity().containsAll(key)) {
      changes.all(table.name(), "the table's replica identity does not hold its primary key");
      return;
    }
    @Nullable String[] values = new String[key.size()];
    for (boolean more = true; more; ) {
      more = rows.hasRemaining() && rows.get() != 'N' && updates;
      if (!readKey(rows, relation.columns(), key, values, more)) {
        changes.all(
            table.name(), "the log has a row whose key is, or lies behind, a very large value");
        return;
      }
      changes.key(table.name(), Arrays.stream(values).map(Objects::requireNonNull).toList());
    }
  }

  /**
   * Reads a row's key over an earlier one, since a value is left out if it is large and the same.
   *
   * @param toEnd whether to pass over the rest of the row
   * @return false if the message lacks some of it
   */
  private static boolean readKey(
      ByteBuffer row,
      List<String> columns,
      List<String> key,
      @Nullable String[] values,
      boolean toEnd) {
    try {
      int count = row.getShort();
      for (int i = 0, left = key.size(); i < count && (left > 0 || toEnd); i++) {
        int length = row.get() == 't' ? row.getInt() : -1;
        if (length > row.remaining()) {
          return false;
        }
        int place = key.indexOf(columns.get(i));
        if (place >= 0 && length >= 0) {
          values[place] =
              new String(row.array(), row.arrayOffset() + row.position(), length, UTF_8);
        }
        left -= place >= 0 ? 1 : 0;
        row.position(row.position() + Math.max(0, length));
      }
      return Arrays.stream(values).allMatch(Objects::nonNull);
    } catch (BufferUnderflowException cut) {
      return false;
    }
  }
}
