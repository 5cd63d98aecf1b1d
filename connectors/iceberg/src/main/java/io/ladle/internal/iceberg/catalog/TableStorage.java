package io.ladle.internal.iceberg.catalog;

import io.ladle.api.option.Options;
import io.ladle.api.plugin.ConnectorContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.iceberg.hadoop.Configurable;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A table's files, on Hadoop's file systems. Iceberg's own properties for S3 are passed on to S3A.
 * What it writes to the local disk is synced, since a catalog is about to point at it.
 */
@SuppressWarnings("serial") // Iceberg's interface allows what Ladle never does.
public final class TableStorage implements FileIO, Configurable<Configuration> {
  private static final Map<String, String> S3A_NAMES =
      Map.of(
          "s3.endpoint", "fs.s3a.endpoint",
          "s3.access-key-id", "fs.s3a.access.key",
          "s3.secret-access-key", "fs.s3a.secret.key",
          "s3.session-token", "fs.s3a.session.token",
          "s3.path-style-access", "fs.s3a.path.style.access",
          "client.region", "fs.s3a.endpoint.region");

  private final Map<String, String> forS3 = new HashMap<>();
  private final Map<String, FileSystem> buckets = new HashMap<>();
  private @Nullable Configuration hadoop;

  /** For a catalog, which then calls {@link #setConf} and {@link #initialize}. */
  public TableStorage() {}

  public static TableStorage of(Options options, ConnectorContext ladle) {
    TableStorage storage = new TableStorage();
    storage.setConf(ladle.hadoop(Configuration.class));
    storage.initialize(options.get(CatalogKeys.CATALOG));
    return storage;
  }

  @Override
  public void setConf(Configuration configuration) {
    hadoop = configuration;
  }

  @Override
  public void initialize(Map<String, String> properties) {
    S3A_NAMES.forEach(
        (name, s3a) -> Optional.ofNullable(properties.get(name)).ifPresent(v -> forS3.put(s3a, v)));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** The file system of a path. Hadoop's shared ones would not heed the catalog's properties. */
  public synchronized FileSystem fs(Path path) {
    URI place = path.toUri();
    try {
      if (forS3.isEmpty() || !String.valueOf(place.getScheme()).matches("s3[an]?")) {
        return path.getFileSystem(hadoop());
      }
      String bucket = place.getScheme() + "://" + place.getAuthority();
      if (!buckets.containsKey(bucket)) {
        Configuration own = new Configuration(hadoop());
        forS3.forEach(own::set);
        buckets.put(bucket, FileSystem.newInstance(place, own));
      }
      return Objects.requireNonNull(buckets.get(bucket));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Configuration hadoop() {
    return Objects.requireNonNull(hadoop);
  }

  @Override
  public InputFile newInputFile(String location) {
    return HadoopInputFile.fromLocation(location, fs(new Path(location)));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return HadoopInputFile.fromLocation(location, length, fs(new Path(location)));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new SyncedFile(this, location);
  }

  /**
   * Starts a file whose name no other has.
   *
   * @param sync whether closing it waits for the disk
   */
  public PositionOutputStream create(String location, boolean sync) throws IOException {
    Path path = new Path(location);
    FileSystem fs = fs(path);
    FSDataOutputStream out = fs.create(path, true);
    return new PositionOutputStream() {
      private boolean closed;

      @Override
      public long getPos() {
        return out.getPos();
      }

      @Override
      public void write(int one) throws IOException {
        out.write(one);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        try (out) {
          if (sync && !closed && fs instanceof LocalFileSystem) {
            closed = true;
            out.hsync();
          }
        }
      }
    };
  }

  @Override
  public void deleteFile(String location) {
    Path path = new Path(location);
    try {
      fs(path).delete(path, false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    buckets.values().forEach(IOUtils::closeStream);
    buckets.clear();
  }

  private record SyncedFile(TableStorage storage, String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      try {
        return storage.create(location, true);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public InputFile toInputFile() {
      return storage.newInputFile(location);
    }
  }
}
