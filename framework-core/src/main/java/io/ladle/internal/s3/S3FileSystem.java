package io.ladle.internal.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.URI;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BulkDelete;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/**
 * A bucket, on a connection that only jobs with the same settings share. Hadoop's cache alone would
 * give every job of a JVM the endpoint and the credentials of the first.
 */
public final class S3FileSystem extends FilterFileSystem {
  @Override
  public void initialize(URI name, Configuration hadoop) throws IOException {
    if (name.getHost() == null) {
      boolean named = String.valueOf(name.getAuthority()).matches("[\\w.-]*[_.][\\w.-]*");
      throw new IOException(
          name
              + (named
                  ? " is out of reach: Hadoop's S3A takes only a bucket whose name could be a host's, with no _, and no digit after its last dot"
                  : " names no bucket; write s3://BUCKET/PATH"));
    }
    String bucket = name.getScheme() + "://" + name.getHost();
    String settings =
        bucket
            + new TreeMap<>(hadoop.getPropsWithPrefix("fs.s3a."))
            + hadoop.get("hadoop.security.credential.provider.path");
    String hash = Hashing.sha256().hashString(settings, UTF_8).toString();
    fs = FileSystem.get(URI.create(S3Schemes.CONNECTION + "://" + hash + "#" + bucket), hadoop);
    super.initialize(name, hadoop);
  }

  @Override
  public String getScheme() {
    return fs.getScheme();
  }

  @Override
  public RemoteIterator<LocatedFileStatus> listFiles(Path folder, boolean recursive)
      throws IOException {
    return fs.listFiles(folder, recursive);
  }

  @Override
  public BulkDelete createBulkDelete(Path folder) throws IOException {
    return fs.createBulkDelete(folder);
  }

  /** Others may still use the connection. */
  @Override
  public void close() {}
}
