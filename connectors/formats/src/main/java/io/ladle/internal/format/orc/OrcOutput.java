package io.ladle.internal.format.orc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.WriterImpl;

/** Sets up the library's writer. */
final class OrcOutput {
  private static final Path NAME = new Path("output");

  /** Large enough for any codec, and small enough to stay in a processor's cache. */
  private static final int BLOCK = 64 << 10;

  /** Keeps stripes small enough to read in parallel, however well they compress. */
  private static final int MAX_STRIPE_ROWS = 1 << 21;

  private OrcOutput() {}

  /** The settings for a file whose stripes each fit a budget of heap. */
  static OrcFile.WriterOptions options(TypeDescription root, CompressionKind codec, long budget) {
    Configuration settings = new Configuration(false);
    OrcConf.STRIPE_ROW_COUNT.setInt(settings, MAX_STRIPE_ROWS);
    OrcConf.ROWS_BETWEEN_CHECKS.setInt(settings, 0);
    // The library's dictionaries cost half as much time again, and save a tenth after the codec.
    OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.setDouble(settings, 0);
    return OrcFile.writerOptions(settings)
        .setSchema(root)
        .compress(codec)
        .stripeSize(budget)
        .bufferSize(BLOCK)
        .blockPadding(false)
        .useUTCTimestamp(true)
        .setProlepticGregorian(true)
        // The library's own manager is shared, and knows its writers by their paths.
        .memory(new MemoryManagerImpl(budget))
        // Or it would look for Hadoop's key server.
        .setKeyProvider(new InMemoryKeystore());
  }

  /** Starts a file. Closing the writer completes it. */
  static WriterImpl start(OrcFile.WriterOptions options, StripeWriter stripes) throws IOException {
    return new WriterImpl(null, NAME, options.physicalWriter(stripes));
  }

  /** Ends the stripe, as the library does when it has no share of the heap. */
  static void endStripe(WriterImpl writer) throws IOException {
    writer.checkMemory(0);
    writer.checkMemory(1);
  }
}
