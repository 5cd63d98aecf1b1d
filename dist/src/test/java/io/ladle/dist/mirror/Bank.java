package io.ladle.dist.mirror;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Seeded writers that keep two invariants across three tables: all balances add up to 0, and each
 * account's is the sum of its entries.
 */
final class Bank implements AutoCloseable {
  /** Counts what is wrong with the invariants. */
  static final String FAULTS =
      """
      SELECT ABS((SELECT SUM(balance) FROM accounts) + (SELECT SUM(balance) FROM vault))
        + (SELECT COUNT(*) FROM accounts a
           WHERE balance <> (SELECT COALESCE(SUM(amount), 0) FROM entries WHERE account = a.id))
        + (SELECT COUNT(*) FROM entries WHERE account NOT IN (SELECT id FROM accounts))""";

  private static final int WRITERS = 2;
  private static final int IDS = 60;

  private final ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
  private final List<Future<?>> writers = new ArrayList<>();
  private final AtomicLong entries = new AtomicLong();
  private final AtomicLong commits = new AtomicLong();
  private final ReadWriteLock turns = new ReentrantReadWriteLock(true);
  private final TestDatabase database;
  private volatile boolean stopped;

  Bank(TestDatabase database, long seed) {
    this.database = database;
    database.execute(
        "CREATE TABLE accounts (id int PRIMARY KEY, balance bigint NOT NULL)",
        "CREATE TABLE entries (id bigint PRIMARY KEY, account int NOT NULL, amount bigint NOT NULL,"
            + " FOREIGN KEY (account) REFERENCES accounts (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        "CREATE TABLE vault (name varchar(9), balance bigint NOT NULL)",
        "INSERT INTO vault VALUES ('main', 0)",
        "INSERT INTO accounts VALUES (0, 0)");
    for (int i = 0; i < WRITERS; i++) {
      Random random = new Random(seed + i);
      writers.add(threads.submit(() -> write(random)));
    }
  }

  long commits() {
    return commits.get();
  }

  /** Alters a table between transactions, since MySQL does not see all deadlocks with that. */
  void addColumn() {
    turns.writeLock().lock();
    try {
      database.execute("ALTER TABLE entries ADD added int DEFAULT 7");
    } finally {
      turns.writeLock().unlock();
    }
  }

  private Void write(Random random) throws Exception {
    try (Connection connection = database.connect();
        Statement sql = connection.createStatement()) {
      connection.setAutoCommit(false);
      while (!stopped) {
        turns.readLock().lock();
        try {
          step(sql, random);
          // Transactions then stay open across snapshots, and end in another order than they began.
          Thread.sleep(random.nextInt(10));
          if (random.nextInt(10) > 0) {
            connection.commit();
            commits.incrementAndGet();
          }
        } catch (SQLException e) {
          // A key that is taken or gone, or a deadlock.
          if (!e.getSQLState().matches("(23|40).*")) {
            throw e;
          }
        } finally {
          turns.readLock().unlock();
          connection.rollback();
        }
      }
    }
    return null;
  }

  private void step(Statement sql, Random random) throws SQLException {
    int one = random.nextInt(IDS);
    int other = 1 + random.nextInt(IDS);
    switch (random.nextInt(10)) {
      case 0, 1, 2 ->
          sql.execute("INSERT INTO accounts (id, balance) VALUES (%d, 0)".formatted(one));
      case 3 -> sql.execute("UPDATE accounts SET id = %d WHERE id = %d".formatted(one, other));
      case 4 -> {
        long balance;
        try (ResultSet row =
            sql.executeQuery("SELECT balance FROM accounts WHERE id = " + other + " FOR UPDATE")) {
          if (!row.next()) {
            return;
          }
          balance = row.getLong(1);
        }
        sql.execute("UPDATE vault SET balance = balance + " + balance);
        sql.execute("DELETE FROM accounts WHERE id = " + other);
      }
      default -> {
        int amount = 1 + random.nextInt(100);
        book(sql, one, amount);
        book(sql, other, -amount);
      }
    }
  }

  private void book(Statement sql, int account, int amount) throws SQLException {
    if (sql.executeUpdate(
            "UPDATE accounts SET balance = balance + %d WHERE id = %d".formatted(amount, account))
        == 0) {
      sql.execute("UPDATE vault SET balance = balance + " + amount);
    } else {
      sql.execute(
          "INSERT INTO entries (id, account, amount) VALUES (%d, %d, %d)"
              .formatted(entries.incrementAndGet(), account, amount));
    }
  }

  /** Stops the writers, and throws if one has failed. */
  @Override
  public void close() throws ExecutionException {
    stopped = true;
    threads.shutdown();
    for (Future<?> writer : writers) {
      Uninterruptibles.getUninterruptibly(writer);
    }
  }
}
