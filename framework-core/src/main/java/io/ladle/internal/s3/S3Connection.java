package io.ladle.internal.s3;

import io.ladle.internal.scratch.ScratchFolders;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3AUtils;

/** S3A with {@linkplain S3Settings the AWS SDK's settings} beneath Hadoop's. */
public final class S3Connection extends S3AFileSystem {
  /** The name has the bucket's URI as its fragment. */
  @Override
  public void initialize(URI name, Configuration hadoop) throws IOException {
    URI bucket = URI.create(name.getFragment());
    Configuration own = S3AUtils.propagateBucketOptions(hadoop, bucket.getHost());
    Thread thread = Thread.currentThread();
    ClassLoader caller = thread.getContextClassLoader();
    // The SDK finds its parts through this, and a plugin's does not see them.
    thread.setContextClassLoader(S3Connection.class.getClassLoader());
    try {
      S3Settings.complete(own, bucket);
      if (S3Settings.isDefault(own, Constants.BUFFER_DIR)) {
        own.set(Constants.BUFFER_DIR, privateFolder().toString());
      }
      super.initialize(bucket, own);
    } finally {
      thread.setContextClassLoader(caller);
    }
  }

  /** What waits for its upload holds rows, and S3A's own folder is open to all. */
  private static Path privateFolder() throws IOException {
    Path folder = ScratchFolders.create();
    try (Stream<Path> files = Files.walk(folder)) {
      files.forEach(file -> file.toFile().deleteOnExit());
    }
    return folder;
  }
}
