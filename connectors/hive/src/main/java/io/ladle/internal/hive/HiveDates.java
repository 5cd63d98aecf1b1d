package io.ladle.internal.hive;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.time.LocalDate;
import java.util.IdentityHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the dates and timestamps that Hive would read as others, for the sink and for {@code --ddl
 * hive}. Not safe for threads.
 */
final class HiveDates {
  static final String RANGE = "Hive has dates and times only from the year 1 to 9999";

  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long SECONDS = 86_400;

  /** Is told of a value that holds such a date. */
  @FunctionalInterface
  interface Finding {
    void at(int row, int column) throws IOException;
  }

  private final Schema schema;
  private final Storage storage;
  private final int[] columns;
  private final NestedReader reader = new NestedReader();
  private final IdentityHashMap<DataType, Scalar> scalars = new IdentityHashMap<>();

  /**
   * For rows of a schema.
   *
   * @param inHive gives the type that a column has in the table
   */
  HiveDates(Schema schema, Storage storage, Function<Column, String> inHive) {
    this.schema = schema;
    this.storage = storage;
    columns =
        IntStream.range(0, schema.size())
            .filter(i -> holdsDates(inHive.apply(schema.column(i))))
            .toArray();
  }

  /** A word before a colon is the name of a struct's field. */
  private static boolean holdsDates(String hiveType) {
    return hiveType.matches("(.*[<,:])?(date|timestamp)([>,].*)?");
  }

  boolean hasColumns() {
    return columns.length > 0;
  }

  void findOutOfRange(Batch batch, Finding finding) throws IOException {
    for (int column : columns) {
      DataType type = schema.column(column).type();
      ColumnVector values = batch.vector(column);
      boolean nested = type.isNested();
      long perDay = perDay(type);
      for (int row = 0; row < batch.size(); row++) {
        if (values.isNull(row)) {
          continue;
        }
        if (nested) {
          reader.open(batch.bytes(column), row);
        }
        if (nested ? !nextFits(type) : !fits(((LongVector) values).get(row), perDay)) {
          finding.at(row, column);
        }
      }
    }
  }

  private static long perDay(DataType type) {
    return type.hasTicks() ? type.ticksPerSecond() * SECONDS : 1;
  }

  private static boolean fits(long value, long perDay) {
    long day = Math.floorDiv(value, perDay);
    return day >= FIRST_DAY && day <= LAST_DAY && Math.abs(value) != DataType.INFINITY;
  }

  /** Reads the next part of a nested value, as far as its first date that does not fit. */
  private boolean nextFits(DataType type) {
    if (reader.takeNull()) {
      return true;
    }
    if (!type.isNested()) {
      reader.value(scalar(type));
      return scalarFits(type);
    }
    reader.enter();
    if (type.kind() == Kind.STRUCT) {
      for (DataType.Member field : type.members()) {
        reader.field();
        if (!nextFits(field.type())) {
          return false;
        }
      }
      reader.leave();
      return true;
    }
    while (reader.hasNext()) {
      DataType first = type.members().get(0).type();
      if (type.kind() == Kind.MAP) {
        reader.key(scalar(first));
        // Avro's keys are text.
        if ((storage != Storage.AVRO && !scalarFits(first))
            || !nextFits(type.members().get(1).type())) {
          return false;
        }
      } else if (!nextFits(first)) {
        return false;
      }
    }
    return true;
  }

  private Scalar scalar(DataType leaf) {
    return scalars.computeIfAbsent(leaf, Scalar::new);
  }

  private boolean scalarFits(DataType leaf) {
    return (leaf.kind() != Kind.DATE && !HiveTypes.isTimestamp(leaf, storage))
        || fits(((LongVector) scalar(leaf).vector()).get(0), perDay(leaf));
  }
}
