package io.ladle.internal.format.jsonl;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.internal.format.text.BadRecord;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextFile;
import java.io.IOException;

/** Opens a file of objects: one to a line, in an array, or printed on several lines each. */
final class JsonRecords {
  private JsonRecords() {}

  static Records open(TextFile file, long maxValueSize) throws IOException {
    boolean lines = isLines(file);
    Records records = new Records(file, 0, Syntax.LINES, maxValueSize);
    if (!lines) {
      records.useJsonValues();
    }
    return records;
  }

  /** Whether its lines are its records. Its first value decides; a broken one is a bad line. */
  static boolean isLines(TextFile file) throws IOException {
    try (Records values = new Records(file, 0, Syntax.LINES, Batch.DEFAULT_MAX_VALUE_SIZE)) {
      values.useJsonValues();
      if (!values.next()) {
        return false;
      }
      if (values.buffer()[values.start()] != '{') {
        return true;
      }
      if (!values.isInArray()) {
        if (values.lineCount() == 1) {
          return true;
        }
        ObjectDecoder.walk(JsonLinesFormat.factory(true), values, (key, parser) -> {});
      }
      return false;
    } catch (BadRecord | LadleException broken) {
      return true;
    }
  }
}
