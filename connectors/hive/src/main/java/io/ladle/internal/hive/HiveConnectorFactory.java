package io.ladle.internal.hive;

import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.plugin.ConnectorFactory;
import java.util.Optional;
import org.pf4j.Extension;

/** Makes the {@code hive} source and sink. */
@Extension
public final class HiveConnectorFactory implements ConnectorFactory {
  @Override
  public String name() {
    return "hive";
  }

  @Override
  public String description() {
    return "Reads and writes tables in Hive's metastore";
  }

  @Override
  public Optional<Source<?, ?>> source(ConnectorContext context) {
    return Optional.of(new HiveSource(context));
  }

  @Override
  public Optional<Sink<?, ?>> sink(ConnectorContext context) {
    return Optional.of(new HiveSink(context));
  }
}
