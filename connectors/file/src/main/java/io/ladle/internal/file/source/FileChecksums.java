package io.ladle.internal.file.source;

import com.google.common.io.ByteStreams;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The CRC-32C of the first bytes of files. */
final class FileChecksums {

  /** More is not fetched over the network only for a checksum. */
  private static final long MOST_FETCHED = 64 << 20;

  private record Prefix(Path file, long length) {}

  private final FileSystem fs;
  private final boolean reads;
  private final Map<Prefix, Long> known = new HashMap<>();

  /**
   * None yet.
   *
   * @param reads false for a preview, which makes none
   */
  FileChecksums(FileSystem fs, boolean reads) {
    this.fs = fs;
    this.reads = reads;
  }

  /** That of so many bytes, or {@link LoadedFile#UNREAD}. */
  long of(Entry entry, long length) throws IOException {
    Prefix prefix = new Prefix(entry.file().getPath(), length);
    Long sum = known.get(prefix);
    if (sum == null) {
      sum = upTo(entry, List.of(length)).getOrDefault(length, LoadedFile.UNREAD);
      known.put(prefix, sum);
    }
    return sum;
  }

  /** Those of several rising lengths, from one reading, as far as they are worth it. */
  Map<Long, Long> upTo(Entry entry, List<Long> lengths) throws IOException {
    Path path = entry.file().getPath();
    List<Long> wanted =
        lengths.stream()
            .filter(length -> reads && (length <= MOST_FETCHED || Locations.isLocal(path)))
            .toList();
    Map<Long, Long> sums = new HashMap<>();
    if (wanted.isEmpty()) {
      return sums;
    }
    try (CheckedInputStream in = new CheckedInputStream(fs.open(path), new CRC32C())) {
      long read = 0;
      for (long length : wanted) {
        read += ByteStreams.exhaust(ByteStreams.limit(in, length - read));
        sums.put(length, in.getChecksum().getValue());
      }
    }
    return sums;
  }
}
