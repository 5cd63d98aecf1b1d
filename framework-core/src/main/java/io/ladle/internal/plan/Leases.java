package io.ladle.internal.plan;

import com.google.common.io.Closer;
import io.ladle.api.connector.Lease;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Several leases as one. */
public final class Leases implements Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);

  private final List<Lease> held = new ArrayList<>();
  private final Closer closer = Closer.create();

  /** Lets go of something whose loss cannot change the outcome. */
  public static void release(Closeable held) {
    try {
      held.close();
    } catch (IOException | RuntimeException failed) {
      LOG.warn("Something could not be released: {}", failed.getClass().getName());
    }
  }

  public void add(Lease lease) {
    held.add(closer.register(lease));
  }

  @Override
  public void renew() throws IOException {
    for (Lease lease : held) {
      lease.renew();
    }
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
