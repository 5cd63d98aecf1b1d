package io.ladle.internal.format.orc;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import java.util.function.ObjIntConsumer;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;

/** Fills one of ORC's vectors with the values of a type that does not nest. */
final class VectorFiller {
  private final DataType type;
  private final TextForm form;
  private final org.apache.orc.storage.ql.exec.vector.ColumnVector into;
  private final Arena arena;
  private final ObjIntConsumer<TimestampColumnVector> timeWatcher;
  private final boolean copies;

  /**
   * A filler of one vector.
   *
   * @param timeWatcher is shown each timestamp or instant that has been set
   * @param copies whether the given bytes change before the vector is written
   */
  VectorFiller(
      DataType type,
      org.apache.orc.storage.ql.exec.vector.ColumnVector into,
      Arena arena,
      ObjIntConsumer<TimestampColumnVector> timeWatcher,
      boolean copies) {
    this.type = type;
    this.into = into;
    this.arena = arena;
    this.timeWatcher = timeWatcher;
    this.copies = copies;
    form = TextForm.of(type);
    if (into instanceof DateColumnVector dates) {
      dates.setUsingProlepticCalendar(true);
    } else if (into instanceof TimestampColumnVector times) {
      times.setUsingProlepticCalendar(true).setIsUTC(true);
    }
  }

  /** Sets rows of the vector, from one on, to the first rows of another. */
  void fill(ColumnVector from, int count, int at) {
    if (from instanceof DoubleVector values) {
      doubles(values, count, (DoubleColumnVector) into, at);
    } else if (into instanceof DateColumnVector dates) {
      dates((LongVector) from, count, dates, at);
    } else if (into instanceof LongColumnVector longs) {
      longs((LongVector) from, count, longs, at);
    } else if (into instanceof TimestampColumnVector times) {
      times((LongVector) from, count, times, at);
    } else if (into instanceof DecimalColumnVector decimals) {
      decimals((BytesVector) from, count, decimals, at);
    } else if (from instanceof BytesVector values && type.kind() != DataType.Kind.UUID) {
      bytes(values, count, (BytesColumnVector) into, at);
    } else {
      texts(from, count, (BytesColumnVector) into, at);
    }
  }

  private boolean markNull(boolean isNull, int at) {
    into.isNull[at] = isNull;
    if (isNull) {
      into.noNulls = false;
    }
    return isNull;
  }

  private void longs(LongVector from, int count, LongColumnVector longs, int at) {
    boolean[] nulls = longs.isNull;
    long[] values = longs.vector;
    boolean anyNull = false;
    for (int row = 0; row < count; row++) {
      nulls[at + row] = from.isNull(row);
      values[at + row] = from.get(row);
      anyNull |= from.isNull(row);
    }
    longs.noNulls &= !anyNull;
  }

  private void doubles(DoubleVector from, int count, DoubleColumnVector doubles, int at) {
    for (int row = 0; row < count; row++) {
      markNull(from.isNull(row), at + row);
      doubles.vector[at + row] = from.get(row);
    }
  }

  private void dates(LongVector from, int count, DateColumnVector dates, int at) {
    for (int row = 0; row < count; row++) {
      if (!markNull(from.isNull(row), at + row)) {
        dates.vector[at + row] = OrcTimes.storedDay(from.get(row));
      }
    }
  }

  private void times(LongVector from, int count, TimestampColumnVector times, int at) {
    long perSecond = type.ticksPerSecond();
    for (int row = 0; row < count; row++) {
      if (!markNull(from.isNull(row), at + row)) {
        OrcTimes.store(from.get(row), perSecond, times, at + row);
        timeWatcher.accept(times, at + row);
      }
    }
  }

  private void decimals(BytesVector from, int count, DecimalColumnVector decimals, int at) {
    for (int row = 0; row < count; row++) {
      if (!markNull(from.isNull(row), at + row)) {
        decimals.vector[at + row].setFromBigIntegerBytesAndScale(
            from.buffer(), from.start(row), from.length(row), type.scale());
      }
    }
  }

  private void bytes(BytesVector from, int count, BytesColumnVector bytes, int at) {
    for (int row = 0; row < count; row++) {
      if (markNull(from.isNull(row), at + row)) {
        continue;
      }
      if (copies) {
        arena.copy(from, row, bytes, at + row);
      } else {
        bytes.setRef(at + row, from.buffer(), from.start(row), from.length(row));
      }
    }
  }

  private void texts(ColumnVector from, int count, BytesColumnVector bytes, int at) {
    for (int row = 0; row < count; row++) {
      if (!markNull(from.isNull(row), at + row)) {
        arena.print(form, from, row, bytes, at + row);
      }
    }
  }
}
