package io.ladle.internal.plan;

import java.util.OptionalInt;

/** Decides the number of one table's splits, and remembers the size that it was told. */
final class Sizing {
  private final OptionalInt explicit;
  private final Parallelism parallelism;
  private final boolean oneOfMany;
  private long estimatedBytes = -1;

  /**
   * A rule.
   *
   * @param explicit the job's {@code tasks}
   * @param oneOfMany whether the job has many tables, so that {@code tasks} is only an upper bound
   */
  Sizing(OptionalInt explicit, Parallelism parallelism, boolean oneOfMany) {
    this.explicit = explicit;
    this.parallelism = parallelism;
    this.oneOfMany = oneOfMany;
  }

  int tasks(long bytes) {
    estimatedBytes = bytes;
    if (isExplicit()) {
      return explicit.getAsInt();
    }
    return new Parallelism(
            parallelism.local(), explicit.orElse(parallelism.slots()), parallelism.bytesPerTask())
        .tasks(bytes);
  }

  boolean isExplicit() {
    return explicit.isPresent() && !oneOfMany;
  }

  /** The source's guess at its size, or -1 for none. */
  long estimatedBytes() {
    return estimatedBytes;
  }
}
