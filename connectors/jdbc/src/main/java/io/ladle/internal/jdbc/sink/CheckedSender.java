package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.ValueCheck;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Sends only rows that pass the dialect's {@link ValueCheck}, and so takes none unparsed. */
record CheckedSender(Link link, ValueCheck check, Sender sender) implements Sender {
  /** The sender itself, if the load needs no check. */
  static Sender around(Link link, Load load, Sender sender) {
    Optional<ValueCheck> check = link.loading().valueCheck(load);
    return check.isPresent() ? new CheckedSender(link, check.get(), sender) : sender;
  }

  @Override
  public String name() {
    return sender.name();
  }

  @Override
  public long send(List<Batch> batches) throws SQLException {
    check.check(link.connection(), batches);
    return sender.send(batches);
  }

  @Override
  public Sending encode(List<Batch> batches) throws SQLException {
    Sending sending = sender.encode(batches);
    return () -> {
      check.check(link.connection(), batches);
      return sending.run();
    };
  }
}
