package io.ladle.internal.format.binary;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;
import io.ladle.api.option.Options;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes and reads the files of one format in a folder. */
public record FormatFiles(Format format, Path folder) {
  /** A file of this machine. */
  public record Local(Path path) implements InputFile {
    @Override
    public String name() {
      return path.getFileName().toString();
    }

    @Override
    public long length() {
      return path.toFile().length();
    }

    @Override
    public SeekableStream open() throws IOException {
      RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
      return new SeekableStream() {
        @Override
        public long position() throws IOException {
          return file.getFilePointer();
        }

        @Override
        public void seek(long position) throws IOException {
          file.seek(position);
        }

        @Override
        public int read() throws IOException {
          return file.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          return file.read(into, offset, length);
        }

        @Override
        public void close() throws IOException {
          file.close();
        }
      };
    }
  }

  /** A task that keeps its bad rows and its warnings. */
  public record Task(List<BadRow> rejected, Map<String, Long> warnings) implements TaskContext {
    public Task() {
      this(new ArrayList<>(), new HashMap<>());
    }

    @Override
    public String runId() {
      return "0123456789abcdef";
    }

    @Override
    public boolean allowsRejects() {
      return true;
    }

    @Override
    public Closeable onCancel(Closeable action) {
      return () -> {};
    }

    @Override
    public int task() {
      return 0;
    }

    @Override
    public int attempt() {
      return 0;
    }

    @Override
    public void warn(String text, long count) {
      warnings.merge(text, count, Long::sum);
    }

    @Override
    public void reject(BadRow row) {
      rejected.add(row);
    }
  }

  public Path write(Rows rows) throws IOException {
    return write(rows, Map.of());
  }

  public Path write(Rows rows, Map<String, ?> keys) throws IOException {
    Options options = Options.of(keys);
    Path file = Files.createTempFile(folder, "part-", format.suffix(options));
    try (OutputStream out = Files.newOutputStream(file);
        FormatWriter writer = format.write(rows.schema(), options, out, new Task())) {
      Batch batch = new Batch(rows.schema());
      for (int next = 0; next < rows.cells().size(); ) {
        next = rows.fill(batch, next);
        writer.write(batch);
      }
      writer.finish();
    }
    return file;
  }

  /** Reads a file that has no bad rows, in ranges that meet at the given rising offsets. */
  public Rows read(Path file, long... cuts) throws IOException {
    Task task = new Task();
    Rows rows = read(new Local(file), Map.of(), Batch.DEFAULT_MAX_VALUE_SIZE, task, cuts);
    assertThat(task.rejected()).isEmpty();
    assertThat(task.warnings()).isEmpty();
    return rows;
  }

  public Rows read(InputFile file, Map<String, ?> keys, long maxValueSize, Task task, long... cuts)
      throws IOException {
    Options options = Options.of(keys);
    Rows rows = Rows.of(format.schema(file, options, List.of()));
    for (int i = 0; i <= cuts.length; i++) {
      FileRange range =
          new FileRange(file, i == 0 ? 0 : cuts[i - 1], i == cuts.length ? file.length() : cuts[i]);
      try (BatchReader reader = format.read(range, rows.schema(), options, maxValueSize, task)) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          assertThat(batch.size()).isPositive();
          rows.add(batch);
        }
      }
    }
    return rows;
  }
}
