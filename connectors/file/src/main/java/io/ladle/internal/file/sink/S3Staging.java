package io.ladle.internal.file.sink;

import io.ladle.internal.file.Locations;
import io.ladle.internal.file.S3Bucket;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;

/**
 * One attempt's files as uploads to their final keys, which are not completed. Parts go from memory
 * while the next are written.
 */
final class S3Staging implements PartStaging {
  private static final int MB = 1 << 20;
  private static final int FIRST_BUFFER = 64 << 10;
  private static final int SMALLEST_PART = 8 * MB;

  /** S3 takes 10,000 parts, so they double in size after this many, {@link #DOUBLINGS} times. */
  private static final int PARTS_OF_A_SIZE = 1000;

  private static final int DOUBLINGS = 4;
  private static final int MOST_MB_UNDER_WAY = 32;
  private static final int HEAP_SHARE = 16;

  private final S3Bucket bucket;
  private final Path folder;
  private final UnaryOperator<String> naming;
  private final Map<String, String> metadata;
  private final S3Requests requests;
  private final Queue<byte[]> spare = new ConcurrentLinkedQueue<>();
  private final List<Upload> uploads = new ArrayList<>();
  private boolean handedIn;

  /**
   * Uploads to a folder.
   *
   * @param naming gives a file's relative path, from the one that is asked for
   * @param metadata what each object carries
   */
  S3Staging(
      S3Bucket bucket, Path folder, UnaryOperator<String> naming, Map<String, String> metadata) {
    this.bucket = bucket;
    this.folder = folder;
    this.naming = naming;
    this.metadata = metadata;
    Runtime runtime = Runtime.getRuntime();
    long share = runtime.maxMemory() / HEAP_SHARE / runtime.availableProcessors() / MB;
    requests =
        new S3Requests((int) Math.max(SMALLEST_PART / MB, Math.min(MOST_MB_UNDER_WAY, share)));
  }

  private final class Upload extends OutputStream {
    final String name;
    final CompletableFuture<S3Bucket.Pending> pending;
    final List<CompletableFuture<S3Bucket.Uploaded>> parts = new ArrayList<>();
    byte[] buffer = new byte[FIRST_BUFFER];
    int held;
    long length;
    long rows;

    Upload(String name) throws IOException {
      this.name = name;
      Path path = Locations.child(folder, name);
      pending =
          requests.start(1, () -> new S3Bucket.Pending(path, bucket.startUpload(path, metadata)));
    }

    @Override
    public void write(int value) throws IOException {
      makeRoom();
      buffer[held++] = (byte) value;
      length++;
    }

    @Override
    public void write(byte[] from, int offset, int count) throws IOException {
      for (int done = 0; done < count; ) {
        makeRoom();
        int some = Math.min(count - done, buffer.length - held);
        System.arraycopy(from, offset + done, buffer, held, some);
        held += some;
        done += some;
      }
      length += count;
    }

    private void makeRoom() throws IOException {
      if (held < buffer.length) {
        return;
      }
      if (held < SMALLEST_PART) {
        buffer = Arrays.copyOf(buffer, 2 * held);
        return;
      }
      send();
      int size = SMALLEST_PART << Math.min(DOUBLINGS, parts.size() / PARTS_OF_A_SIZE);
      byte[] used = spare.poll();
      buffer = used != null && used.length == size ? used : new byte[size];
    }

    void send() throws IOException {
      byte[] bytes = buffer;
      int count = held;
      int number = parts.size() + 1;
      parts.add(
          requests.start(
              Math.max(1, bytes.length / MB),
              () -> {
                S3Bucket.Uploaded part =
                    bucket.upload(S3Requests.await(pending), number, bytes, count);
                if (count == bytes.length && count >= SMALLEST_PART) {
                  spare.add(bytes);
                }
                return part;
              }));
      buffer = new byte[0];
      held = 0;
    }
  }

  @Override
  public OutputStream start(String name) throws IOException {
    uploads.add(new Upload(naming.apply(name)));
    return last();
  }

  private Upload last() {
    return uploads.get(uploads.size() - 1);
  }

  @Override
  public long length() {
    return last().length;
  }

  @Override
  public void finish(long rows) throws IOException {
    last().rows = rows;
    last().send();
  }

  @Override
  public List<FileSink.Written> files() throws IOException {
    List<FileSink.Written> files = new ArrayList<>();
    for (Upload upload : uploads) {
      List<S3Bucket.Uploaded> parts = new ArrayList<>();
      for (CompletableFuture<S3Bucket.Uploaded> part : upload.parts) {
        parts.add(S3Requests.await(part));
      }
      String staged = new S3Upload(S3Requests.await(upload.pending).id(), parts).toJson();
      files.add(new FileSink.Written(staged, upload.name, upload.length, upload.rows));
    }
    handedIn = true;
    return files;
  }

  /** Aborts the uploads, unless they were handed in. */
  @Override
  public void close() throws IOException {
    requests.close();
    if (!handedIn) {
      S3Requests.forEach(
          uploads.stream()
              .map(upload -> upload.pending)
              .filter(pending -> !pending.isCompletedExceptionally())
              .toList(),
          pending -> bucket.abort(S3Requests.await(pending)));
    }
  }
}
