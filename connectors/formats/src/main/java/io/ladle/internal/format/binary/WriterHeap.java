package io.ladle.internal.format.binary;

import io.ladle.api.data.Schema;

/** The heap that a writer of a columnar format fills before it writes a row group or a stripe. */
public final class WriterHeap {
  private static final long NARROW = 32L << 20;
  private static final long COLUMN_SHARE = 1L << 20;
  private static final long LARGEST = 128L << 20;

  private WriterHeap() {}

  /** The default for a table. More would pack a narrow one no tighter. */
  public static long forColumnsOf(Schema schema) {
    return Math.min(shareOfHeap(), Math.max(NARROW, schema.size() * COLUMN_SHARE));
  }

  /** A local run has a task on each core, and their writers together get a quarter of its heap. */
  private static long shareOfHeap() {
    Runtime runtime = Runtime.getRuntime();
    int tasks = Math.max(4, Math.min(runtime.availableProcessors(), 32));
    return Math.min(LARGEST, runtime.maxMemory() / 4 / tasks);
  }
}
