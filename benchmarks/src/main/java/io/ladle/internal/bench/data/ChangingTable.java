package io.ladle.internal.bench.data;

import java.io.IOException;

/**
 * A copy of {@code lineitem} in PostgreSQL that a thousandth of its rows' changes make equal to it.
 */
public record ChangingTable(BenchDatabase database, GeneratedTable table) {
  public static final String NAME = "changing";
  public static final String CURSOR = "l_receiptdate";

  private static final String INSERTED = "id % 3000 = 1";
  private static final String UPDATED = "id % 3000 = 1001";
  private static final String DELETED = "id % 3000 = 2001";

  /** Makes it as it is before the changes. */
  public static ChangingTable before(BenchDatabase database, GeneratedTable table)
      throws IOException {
    drop(database);
    String others = table.shape().list(GeneratedColumn::name).replaceFirst("^id,", "");
    database
        .client(
            String.join(
                "; ",
                "CREATE TABLE %s (LIKE %s)".formatted(NAME, table.name()),
                "INSERT INTO %s SELECT * FROM %s WHERE NOT %s"
                    .formatted(NAME, table.name(), INSERTED),
                "INSERT INTO %s SELECT -id, %s FROM %s WHERE %s"
                    .formatted(NAME, others, table.name(), DELETED),
                "UPDATE %1$s SET %2$s = %2$s - 1, l_comment = 'old' WHERE %3$s"
                    .formatted(NAME, CURSOR, UPDATED),
                "ALTER TABLE %s ADD PRIMARY KEY (id)".formatted(NAME)))
        .run();
    database.client("VACUUM (FREEZE, ANALYZE) " + NAME).run();
    return new ChangingTable(database, table);
  }

  public void change() throws IOException {
    database
        .client(
            String.join(
                "; ",
                "INSERT INTO %s SELECT * FROM %s WHERE %s".formatted(NAME, table.name(), INSERTED),
                "DELETE FROM %s WHERE id < 0".formatted(NAME),
                "UPDATE %1$s c SET %2$s = t.%2$s, l_comment = t.l_comment FROM %3$s t WHERE c.id = t.id AND t.%4$s"
                    .formatted(NAME, CURSOR, table.name(), UPDATED)))
        .run();
  }

  /** Drops it, with the slots that followed it and would change how other cases load. */
  static void drop(BenchDatabase database) throws IOException {
    database.drop(NAME);
    database.client("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots").run();
    for (String name :
        database.client("SELECT pubname FROM pg_publication").run().lines().toList()) {
      database.client("DROP PUBLICATION " + name).run();
    }
  }
}
