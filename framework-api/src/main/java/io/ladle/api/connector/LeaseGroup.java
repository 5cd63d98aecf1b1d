package io.ladle.api.connector;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Several leases as one. The last that was added is closed first. */
public final class LeaseGroup implements Lease {
  private final Deque<Lease> held = new ArrayDeque<>();

  public void add(Lease lease) {
    held.addLast(lease);
  }

  @Override
  public void renew() throws IOException {
    for (Lease lease : held) {
      lease.renew();
    }
  }

  @Override
  public void landed(boolean all) {
    held.forEach(lease -> lease.landed(all));
  }

  /** Closes them all, and then throws the first failure. */
  @Override
  public void close() throws IOException {
    try {
      while (!held.isEmpty()) {
        held.removeLast().close();
      }
    } catch (IOException | RuntimeException failed) {
      try {
        close();
      } catch (IOException | RuntimeException later) {
        failed.addSuppressed(later);
      }
      throw failed;
    }
  }
}
