package io.ladle.internal.format.binary;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Writes and reads four files at once: two of 5 MB rows, and two of 1,000 columns. */
final class SmallHeap {
  private SmallHeap() {}

  public static void main(String[] arguments) throws Exception {
    Format format =
        Class.forName(arguments[0]).asSubclass(Format.class).getConstructor().newInstance();
    Path folder = Path.of(arguments[1]);
    List<Callable<Long>> tasks =
        List.of(
            () -> roundTrip(format, folder.resolve("a"), 1, 56, 5 << 20),
            () -> roundTrip(format, folder.resolve("b"), 1, 56, 5 << 20),
            () -> roundTrip(format, folder.resolve("c"), 1000, 4000, 12),
            () -> roundTrip(format, folder.resolve("d"), 1000, 4000, 12));
    ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
    List<Future<Long>> results = threads.invokeAll(tasks);
    threads.shutdown();
    List<Long> counts = new ArrayList<>();
    for (Future<Long> result : results) {
      counts.add(result.get());
    }
    System.out.println("rows " + counts);
  }

  private static long roundTrip(Format format, Path file, int columns, int rows, int size)
      throws IOException {
    Schema schema =
        new Schema(
            IntStream.range(0, columns)
                .mapToObj(i -> new Column("c" + i, DataType.BINARY))
                .toList(),
            List.of());
    Options options = Options.of(Map.of());
    write(format, file, schema, rows, size);
    long count = 0;
    FileRange range = FileRange.of(new FormatFiles.Local(file));
    try (BatchReader reader = format.read(range, schema, options, size, new FormatFiles.Task())) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        count += batch.size();
      }
    }
    return count;
  }

  private static void write(Format format, Path file, Schema schema, int rows, int size)
      throws IOException {
    SplittableRandom random = new SplittableRandom(rows);
    byte[] value = new byte[size];
    try (OutputStream out = Files.newOutputStream(file);
        FormatWriter writer =
            format.write(schema, Options.of(Map.of()), out, new FormatFiles.Task())) {
      Batch batch = new Batch(schema);
      for (int row = 1; row <= rows; row++) {
        for (int i = 0; i < schema.size(); i++) {
          random.nextBytes(value);
          batch.bytes(i).set(batch.size(), value);
        }
        batch.endRow();
        if (batch.isFull() || row == rows) {
          writer.write(batch);
          batch.clear();
        }
      }
      writer.finish();
    }
  }
}
