package io.ladle.internal.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** The paths that stand for a stream, whose bytes pass once. */
public final class Pipes {
  private static final Set<String> INPUT = Set.of("-", "/dev/stdin", "/dev/fd/0");
  private static final Set<String> OUTPUT = Set.of("-", "/dev/stdout", "/dev/fd/1");

  // The kinds of file in a Unix mode.
  private static final int KIND = 0170000;
  private static final int FIFO = 0010000;
  private static final int CHARACTER_DEVICE = 0020000;
  private static final int SOCKET = 0140000;

  /** What to say of a pipe in a job that runs elsewhere. */
  public static final String ONLY_LOCAL =
      "a cluster's tasks cannot reach this process's pipes; name a file, or set"
          + " \"mapreduce.framework.name\" to \"local\" under \"hadoop\"";

  private Pipes() {}

  public static boolean isStandardInput(String path) {
    return INPUT.contains(path);
  }

  public static boolean isStandardOutput(String path) {
    return OUTPUT.contains(path);
  }

  /** Whether a job's path is standard input or a named pipe. */
  public static boolean isReadable(String path, Configuration configuration) throws IOException {
    return isStandardInput(path) || kind(path, configuration) == FIFO;
  }

  /** Whether it is standard output, a named pipe, or a device such as {@code /dev/null}. */
  public static boolean isWritable(String path, Configuration configuration) throws IOException {
    if (isStandardOutput(path)) {
      return true;
    }
    int kind = kind(path, configuration);
    return kind == FIFO || kind == CHARACTER_DEVICE;
  }

  /** Whether another process reads what is written to a path, and so may leave early. */
  public static boolean hasReader(Path path) {
    int kind = kind(path);
    return kind == FIFO || kind == SOCKET;
  }

  private static int kind(String path, Configuration configuration) throws IOException {
    org.apache.hadoop.fs.Path whole = Locations.qualify(path, configuration);
    return Locations.isLocal(whole) ? kind(Locations.local(whole)) : 0;
  }

  private static int kind(Path path) {
    try {
      return Files.exists(path) && !Files.isDirectory(path) && !Files.isRegularFile(path)
          ? (Integer) Files.getAttribute(path, "unix:mode") & KIND
          : 0;
    } catch (IOException | UnsupportedOperationException unknown) {
      return 0;
    }
  }
}
