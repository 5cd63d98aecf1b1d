package io.ladle.internal.plan;

import com.google.common.io.Closer;
import io.ladle.api.connector.Lease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Several leases as one. */
public final class Leases implements Lease {
  private final List<Lease> held = new ArrayList<>();
  private final Closer closer = Closer.create();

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
