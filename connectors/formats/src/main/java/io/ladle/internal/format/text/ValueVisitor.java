package io.ladle.internal.format.text;

import io.ladle.api.format.FileRange;
import java.io.IOException;

/** Looks at the values of a file as they are written, with no rows made of them. */
public interface ValueVisitor {
  /** What the format itself says of a value. */
  enum Token {
    /** Nothing, as in CSV. */
    FIELD,
    STRING,
    NUMBER,
    BOOLEAN,
    NESTED
  }

  /** Shows a visitor the values that are not NULL. It leaves bad records to those who read rows. */
  @FunctionalInterface
  interface Scan {
    void run(FileRange range, ValueVisitor visitor) throws IOException;
  }

  /** Says, before any value, that semicolons part the fields, so that commas may be decimal. */
  default void semicolons() {}

  /** The column for a key that the schema lacks, or -1 to pass over it. */
  default int columnOf(String key) {
    return -1;
  }

  boolean wants(int column);

  void visit(int column, Token token, byte[] text, int from, int to);

  /** Whether the rest of the range can change nothing. */
  boolean isDone();
}
