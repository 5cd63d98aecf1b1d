package io.ladle.internal.file.source;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.NoTask;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.PlainNames;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Options;
import io.ladle.internal.file.StoredFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** Finds the columns in which pandas has saved a frame's index, and which hold no data. */
final class IndexColumns {
  private static final Pattern NAME = Pattern.compile("Unnamed: 0(\\.\\d+)*|__index_level_\\d+__");
  private static final int MOST_DIGITS = 18;
  private static final long NO_NUMBER = -1;

  /** What all the values of a column are. */
  private enum Values {
    /** They count the rows from 0, or there are none. */
    COUNT,
    /** Whole numbers: those of a frame that was filtered or sorted, or else ids. */
    NUMBERS,
    OTHER
  }

  private final Format format;
  private final Map<String, InputFile> files;
  private final Schema fields;
  private final Options keys;
  private final PlanContext context;

  /** Looks at files, given by the names that messages call them, with their columns and keys. */
  IndexColumns(
      Format format, Map<String, InputFile> files, Schema own, Options keys, PlanContext context) {
    this.format = format;
    this.files = files;
    // Text needs no parsing here.
    fields =
        new Schema(
            own.columns().stream()
                .map(
                    column ->
                        new Column(
                            column.name(),
                            column.type().kind() == DataType.Kind.BINARY
                                ? column.type()
                                : DataType.STRING))
                .toList(),
            List.of());
    this.keys = keys;
    this.context = context;
  }

  static boolean mayBeIn(Schema found) {
    return found.names().stream().anyMatch(NAME.asMatchPredicate());
  }

  /**
   * The columns to leave out. One that the job or its target names stays. Numbers that are no count
   * go only where every column of the target has other values, so that they can be meant for none.
   */
  Set<String> needless(Schema found) throws IOException {
    List<String> target = context.expected().stream().map(Column::name).toList();
    List<String> others = new ArrayList<>(found.names());
    others.removeIf(NAME.asMatchPredicate());
    if (others.isEmpty() || keys.has(ReadKeys.COLUMNS)) {
      return Set.of();
    }
    others.addAll(keys.get(AddedColumns.KEY).keySet());
    boolean filled = !target.isEmpty() && target.stream().allMatch(name -> has(others, name));
    List<String> named = new ArrayList<>(target);
    named.addAll(keys.get(FileSourceKeys.TYPES).keySet());
    Set<String> needless = new LinkedHashSet<>();
    for (Column column : found.columns()) {
      String name = column.name();
      if (NAME.matcher(name).matches() && !has(named, name) && !context.mentions(name)) {
        Values values = values(column, filled ? Values.OTHER : Values.NUMBERS);
        if (values == Values.COUNT || (values == Values.NUMBERS && filled)) {
          needless.add(name);
        }
      }
    }
    return needless;
  }

  private static boolean has(List<String> names, String name) {
    String plain = PlainNames.of(List.of(name)).get(0);
    return names.stream()
        .anyMatch(
            other ->
                ColumnNames.alike(other, name)
                    || PlainNames.of(List.of(other)).get(0).equals(plain));
  }

  /** Reads a column until its values are known to be no better than {@code enough}. */
  private Values values(Column column, Values enough) throws IOException {
    Tally tally = new Tally(column.name(), enough);
    Closeable stoppable = context.onCancel(() -> tally.stopped.set(true));
    try (stoppable) {
      for (Map.Entry<String, InputFile> file : files.entrySet()) {
        if (!StoredFile.naming(file.getKey(), () -> tally.read(file.getValue()))) {
          break;
        }
      }
    }
    return tally.numbers && tally.blanks ? Values.OTHER : tally.values;
  }

  private final class Tally {
    final AtomicBoolean stopped = new AtomicBoolean();
    final String name;
    final Values enough;
    Values values = Values.COUNT;
    boolean numbers;
    boolean blanks;
    long next;

    Tally(String name, Values enough) {
      this.name = name;
      this.enough = enough;
    }

    /** Returns whether further files can change the answer. */
    boolean read(InputFile file) throws IOException {
      try (BatchReader reader =
          format.read(
              FileRange.of(file),
              fields,
              keys,
              keys.get(FileSourceKeys.MAX_VALUE_SIZE),
              new NoTask(context))) {
        boolean first = true;
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          int column = batch.schema().names().indexOf(name);
          if (stopped.get()) {
            throw new InterruptedIOException("the job was stopped");
          } else if (column < 0) {
            return true;
          }
          for (int row = 0; row < batch.size(); row++) {
            add(batch, column, row, first);
            first = false;
          }
          if (values.compareTo(enough) >= 0) {
            return false;
          }
        }
      }
      return true;
    }

    private void add(Batch batch, int column, int row, boolean first) {
      ColumnVector vector = batch.vector(column);
      if (vector.isNull(row) || (vector instanceof BytesVector text && text.length(row) == 0)) {
        blanks = true;
        return;
      }
      long number =
          switch (batch.schema().column(column).type().kind()) {
            case INT8, INT16, INT32, INT64 -> ((LongVector) vector).get(row);
            case STRING -> number((BytesVector) vector, row);
            default -> NO_NUMBER;
          };
      if (number < 0) {
        values = Values.OTHER;
      } else if (values == Values.COUNT && number != next && !(first && number == 0)) {
        values = Values.NUMBERS;
      }
      numbers = true;
      next = number + 1;
    }
  }

  /** A code such as 007 is no number. */
  private static long number(BytesVector text, int row) {
    byte[] bytes = text.buffer();
    int start = text.start(row);
    int length = text.length(row);
    if (length > MOST_DIGITS || (length > 1 && bytes[start] == '0')) {
      return NO_NUMBER;
    }
    long number = 0;
    for (int at = start; at < start + length; at++) {
      if (bytes[at] < '0' || bytes[at] > '9') {
        return NO_NUMBER;
      }
      number = number * 10 + bytes[at] - '0';
    }
    return number;
  }
}
