package io.ladle.internal.file.connector;

import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.plugin.ConnectorFactory;
import io.ladle.internal.file.sink.FileSink;
import io.ladle.internal.file.source.FileSource;
import io.ladle.internal.file.source.Spools;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Makes the {@code file} source and sink. */
public final class FileConnectorFactory implements ConnectorFactory {
  private final Spools spools = new Spools();

  @Override
  public String name() {
    return "file";
  }

  @Override
  public String description() {
    return "Reads and writes files, folders and pipes";
  }

  @Override
  public Optional<Source<?, ?>> source(ConnectorContext context) {
    return Optional.of(new FileSource(context, spools));
  }

  @Override
  public Optional<Sink<?, ?>> sink(ConnectorContext context) {
    return Optional.of(new FileSink(context.hadoop(Configuration.class), context.installed()));
  }
}
