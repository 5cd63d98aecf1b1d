package io.ladle.internal.builtin;

import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.plugin.Installed;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.scratch.ScratchFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** What the engine gives to the connectors of one job. */
record JobServices(Installed installed, Configuration configuration, Supplier<PlainJson> codec)
    implements ConnectorContext {
  @Override
  public Optional<String> hadoopProperty(String name) {
    return Optional.ofNullable(configuration.get(name));
  }

  @Override
  public <T> T hadoop(Class<T> type) {
    return type.cast(configuration);
  }

  @Override
  public Path temporaryFolder() throws IOException {
    return ScratchFolders.create();
  }

  @Override
  public String toJson(Object data) throws IOException {
    return codec.get().write(data);
  }

  @Override
  public <T> T fromJson(String json, Class<T> type) throws IOException {
    return codec.get().read(json, type);
  }

  /** Leaves out the properties, which may be secret. */
  @Override
  public String toString() {
    return "JobServices";
  }
}
