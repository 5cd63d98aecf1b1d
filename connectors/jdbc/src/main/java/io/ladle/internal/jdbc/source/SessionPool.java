package io.ladle.internal.jdbc.source;

import com.google.common.io.Closer;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.dialect.BulkReader;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one snapshot, each in its transaction, which tasks borrow in turn. None can be
 * replaced: a new transaction would see a later state.
 */
final class SessionPool implements Lease {
  private static final int PATIENCE_SECONDS = 60;

  private static final class Member {
    final JdbcSession session;
    @Nullable Thread borrower;
    BulkReader.@Nullable Rows unread;

    Member(JdbcSession session) {
      this.session = session;
    }
  }

  private final JdbcSession first;
  private final List<Member> members = new ArrayList<>();
  private int unreadSplits = -1;

  SessionPool(List<JdbcSession> sessions) {
    first = sessions.get(0);
    sessions.forEach(session -> members.add(new Member(session)));
  }

  /** Waits for a connection: the first, or else any. */
  Loan borrow(boolean onlyFirst, Context context) throws IOException {
    Member member = await(onlyFirst, context);
    Loan loan = new Loan(member.session, unread -> giveBack(member, unread));
    try {
      // A result must end before the next query, and to cancel it would end the transaction.
      for (BulkReader.Rows unread = member.unread; unread != null && unread.fill(); ) {
        if (member.session.isEnded()) {
          throw stopped();
        }
      }
      return loan;
    } catch (SQLException | IOException | RuntimeException e) {
      member.session.cancel();
      loan.end(null);
      throw lost(e);
    }
  }

  private Member await(boolean onlyFirst, Context context) throws IOException {
    AtomicBoolean stopped = new AtomicBoolean();
    Closeable watch = context.onCancel(() -> wake(stopped));
    try (watch) {
      synchronized (this) {
        while (!stopped.get()) {
          Optional<Member> free = take(onlyFirst);
          if (free.isPresent()) {
            return free.get();
          }
          wait();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw stopped();
  }

  private synchronized void wake(AtomicBoolean stopped) {
    stopped.set(true);
    notifyAll();
  }

  /** The first connection is taken last, since some tables can use no other. */
  private Optional<Member> take(boolean onlyFirst) throws IOException {
    List<Member> fit =
        members.stream().filter(member -> !onlyFirst || member.session.equals(first)).toList();
    if (fit.isEmpty()) {
      throw lost(null);
    }
    Thread thread = Thread.currentThread();
    if (fit.stream().allMatch(member -> thread.equals(member.borrower))) {
      throw new LadleException(
          "the splits take turns on the snapshot's connections; close one reader before you open"
              + " the next, or use \"consistency\": \"per-task\"");
    }
    Optional<Member> free =
        fit.stream().filter(member -> member.borrower == null).reduce((earlier, later) -> later);
    free.ifPresent(member -> member.borrower = thread);
    return free;
  }

  private void giveBack(Member member, BulkReader.@Nullable Rows unread) throws IOException {
    boolean ended = member.session.isEnded();
    synchronized (this) {
      member.borrower = null;
      member.unread = unread;
      if (ended) {
        members.remove(member);
      }
      notifyAll();
    }
    if (ended) {
      member.session.close();
    }
  }

  /** Closes all but so many connections, before any is borrowed. */
  synchronized void shrink(int size) throws IOException {
    while (members.size() > Math.max(1, size)) {
      members.remove(members.size() - 1).session.close();
    }
  }

  /**
   * Has the pool end its transactions once so many splits have been {@linkplain #noteRead read}.
   */
  synchronized void closeAfter(int splits) {
    unreadSplits = splits;
  }

  /** Once a task has read all of its split and given the connection back. */
  synchronized void noteRead() throws IOException {
    if (unreadSplits > 0 && --unreadSplits == 0) {
      // The client may be asking whether a connection is alive.
      members.forEach(member -> member.borrower = null);
      close();
    }
  }

  /** Keeps proxies from ending idle connections. A lost one fails only a task that needs it. */
  @Override
  public void renew() throws IOException {
    for (Member member : members()) {
      if (reserve(member)) {
        if (!answers(member.session)) {
          member.session.cancel();
        }
        giveBack(member, null);
      }
    }
  }

  private synchronized List<Member> members() {
    return List.copyOf(members);
  }

  private synchronized boolean reserve(Member member) {
    boolean idle = member.borrower == null && member.unread == null;
    if (idle) {
      member.borrower = Thread.currentThread();
    }
    return idle;
  }

  private static boolean answers(JdbcSession session) {
    try {
      return session.connection().isValid(PATIENCE_SECONDS);
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      synchronized (this) {
        for (Member member : members) {
          closer.register(member.session);
          if (member.borrower != null || member.unread != null) {
            closer.register(member.session::cancel);
          }
        }
        members.clear();
        notifyAll();
      }
    }
  }

  static IOException lost(@Nullable Throwable cause) {
    return new TransientException(
        "the connection that held the job's snapshot was lost, and a new one would see a later"
            + " state of the database; run the job again",
        cause);
  }

  private static InterruptedIOException stopped() {
    return new InterruptedIOException("stopped while waiting for a connection");
  }
}
