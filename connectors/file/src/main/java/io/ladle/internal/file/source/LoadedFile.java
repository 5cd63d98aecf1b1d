package io.ladle.internal.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * What a position remembers of a file. It is a stored format.
 *
 * @param path a hash of its path, without the host
 * @param folder a hash of its folder's path
 * @param modified when it was last changed, in milliseconds
 * @param checksum the CRC-32C of its bytes, or {@link #UNREAD}
 * @param gone whether the last run did not find it
 */
record LoadedFile(long path, int folder, long length, long modified, long checksum, boolean gone) {

  static final long UNREAD = -1;

  private static final int BYTES = 4 * Long.BYTES + Integer.BYTES + 1;

  static LoadedFile of(FileStatus file, long checksum) {
    return new LoadedFile(
        pathOf(file), folderOf(file), file.getLen(), file.getModificationTime(), checksum, false);
  }

  static long pathOf(FileStatus file) {
    return pathOf(file.getPath());
  }

  static long pathOf(Path file) {
    return hash(file).asLong();
  }

  static int folderOf(FileStatus file) {
    return hash(file.getPath().getParent()).asInt();
  }

  private static HashCode hash(Path path) {
    return Hashing.murmur3_128().hashString(path.toUri().getPath(), UTF_8);
  }

  boolean hasStampOf(FileStatus file) {
    return length == file.getLen() && modified == file.getModificationTime();
  }

  LoadedFile movedTo(FileStatus file) {
    return new LoadedFile(pathOf(file), folderOf(file), length, modified, checksum, gone);
  }

  LoadedFile asGone() {
    return new LoadedFile(path, folder, length, modified, checksum, true);
  }

  static String store(List<LoadedFile> files) {
    ByteBuffer bytes = ByteBuffer.allocate(files.size() * BYTES);
    for (LoadedFile file : files) {
      bytes
          .putLong(file.path)
          .putInt(file.folder)
          .putLong(file.length)
          .putLong(file.modified)
          .putLong(file.checksum)
          .put((byte) (file.gone ? 1 : 0));
    }
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  static List<LoadedFile> read(String stored) {
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(stored));
    List<LoadedFile> files = new ArrayList<>();
    while (bytes.hasRemaining()) {
      files.add(
          new LoadedFile(
              bytes.getLong(),
              bytes.getInt(),
              bytes.getLong(),
              bytes.getLong(),
              bytes.getLong(),
              bytes.get() == 1));
    }
    return files;
  }
}
