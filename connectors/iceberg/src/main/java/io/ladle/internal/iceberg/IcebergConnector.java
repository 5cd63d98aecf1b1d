package io.ladle.internal.iceberg;

import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.plugin.ConnectorFactory;
import io.ladle.internal.iceberg.sink.IcebergSink;
import io.ladle.internal.iceberg.source.IcebergSource;
import java.util.Optional;
import org.pf4j.Extension;

/** Makes the {@code iceberg} source and sink. */
@Extension
public final class IcebergConnector implements ConnectorFactory {
  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public String description() {
    return "Apache Iceberg tables";
  }

  @Override
  public Optional<Source<?, ?>> source(ConnectorContext context) {
    return Optional.of(new IcebergSource(context));
  }

  @Override
  public Optional<Sink<?, ?>> sink(ConnectorContext context) {
    return Optional.of(new IcebergSink(context));
  }
}
