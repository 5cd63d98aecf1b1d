package io.ladle.api.condition;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Utf8;
import java.util.stream.IntStream;

/** SQL's LIKE on UTF-8 bytes. A backslash makes the next character stand for itself. */
final class Like implements Condition {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int column;
  private final int[] pattern;

  Like(int column, String written) {
    this.column = column;
    byte[] bytes = written.getBytes(UTF_8);
    IntStream.Builder parts = IntStream.builder();
    int at = 0;
    while (at < bytes.length) {
      byte part = bytes[at++];
      parts.add(
          switch (part) {
            case '%' -> ANY_RUN;
            case '_' -> ANY_ONE;
            case '\\' -> at < bytes.length ? bytes[at++] & 0xff : part;
            default -> part & 0xff;
          });
    }
    pattern = parts.build().toArray();
  }

  @Override
  public Truth test(Batch batch, int row) {
    BytesVector values = batch.bytes(column);
    if (values.isNull(row)) {
      return Truth.UNKNOWN;
    }
    return Truth.of(
        matches(values.buffer(), values.start(row), values.start(row) + values.length(row)));
  }

  /** After a mismatch, only the last run so far needs to take one character more. */
  private boolean matches(byte[] text, int start, int end) {
    int at = start;
    int next = 0;
    int afterRun = -1;
    int runEnd = start;
    while (at < end) {
      if (next < pattern.length && pattern[next] == ANY_RUN) {
        afterRun = ++next;
        runEnd = at;
      } else if (next < pattern.length
          && (pattern[next] == ANY_ONE || pattern[next] == (text[at] & 0xff))) {
        at = pattern[next++] == ANY_ONE ? Utf8.next(text, at, end) : at + 1;
      } else if (afterRun >= 0) {
        next = afterRun;
        runEnd = Utf8.next(text, runEnd, end);
        at = runEnd;
      } else {
        return false;
      }
    }
    while (next < pattern.length && pattern[next] == ANY_RUN) {
      next++;
    }
    return next == pattern.length;
  }
}
