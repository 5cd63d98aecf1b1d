package io.ladle.mapreduce;

import io.ladle.api.data.Schema;
import io.ladle.internal.row.Cells;
import io.ladle.internal.row.Getters;
import io.ladle.internal.row.Setters;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/**
 * A row of any columns. Hadoop hands a Mapper or Reducer the same one again and again, so {@link
 * #copy} what must last. It is not safe for threads.
 *
 * <p>A column is given by its index, from 0, or by its name, whose letter case counts only if two
 * differ by nothing else. Getters and setters convert between Java's type and the column's; a value
 * that would not arrive exactly is an {@link io.ladle.api.LadleException} that names the column.
 * NULL is {@code null} in both directions, and the getter of a primitive refuses it.
 *
 * <p>As a {@link Writable} it carries its columns' names and types, so it needs no set-up to pass
 * through the shuffle or a SequenceFile. It is a value there, and has no order to serve as a key.
 */
public final class Row implements Writable {

  @FunctionalInterface
  private interface Setter<T> {
    void set(Cells cells, int column, T value);
  }

  private final Cells cells;

  /** A row of no columns, for {@link #readFields} or {@link #set(Row)} to fill. */
  public Row() {
    this(Schema.of());
  }

  /** A row that is NULL in every column. */
  public Row(Schema schema) {
    cells = new Cells(schema);
  }

  Cells cells() {
    return cells;
  }

  /** The columns. Only their names and types are sure to outlast {@link #readFields}. */
  public Schema schema() {
    return cells.schema();
  }

  /** A row with the same columns and values, which later changes to this one leave alone. */
  public Row copy() {
    return new Row().set(this);
  }

  /** Takes another row's columns, and a copy of its values. */
  public Row set(Row other) {
    cells.copyFrom(other.cells);
    return this;
  }

  /** Whether the value is NULL. */
  public boolean isNull(int column) {
    return cells.isNull(column);
  }

  /** As {@link #isNull(int)}, by name. */
  public boolean isNull(String column) {
    return isNull(cells.indexOf(column));
  }

  /** A boolean, the number 0 or 1, or the text of either. */
  public boolean getBoolean(int column) {
    return Getters.flag(cells, column);
  }

  /** As {@link #getBoolean(int)}, by name. */
  public boolean getBoolean(String column) {
    return getBoolean(cells.indexOf(column));
  }

  /** A whole number that an {@code int} holds. */
  public int getInt(int column) {
    return (int) Getters.whole(cells, column, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
  }

  /** As {@link #getInt(int)}, by name. */
  public int getInt(String column) {
    return getInt(cells.indexOf(column));
  }

  /** A whole number that a {@code long} holds. */
  public long getLong(int column) {
    return Getters.whole(cells, column, Long.MIN_VALUE, Long.MAX_VALUE, "a long");
  }

  /** As {@link #getLong(int)}, by name. */
  public long getLong(String column) {
    return getLong(cells.indexOf(column));
  }

  /** The {@code double} that is nearest to a number. No other getter rounds. */
  public double getDouble(int column) {
    return Getters.real(cells, column);
  }

  /** As {@link #getDouble(int)}, by name. */
  public double getDouble(String column) {
    return getDouble(cells.indexOf(column));
  }

  /** A finite number. */
  public @Nullable BigDecimal getDecimal(int column) {
    return isNull(column) ? null : Getters.decimal(cells, column);
  }

  /** As {@link #getDecimal(int)}, by name. */
  public @Nullable BigDecimal getDecimal(String column) {
    return getDecimal(cells.indexOf(column));
  }

  /** Any value, in its {@linkplain io.ladle.api.data.TextForm text form}. */
  public @Nullable String getString(int column) {
    return isNull(column) ? null : Getters.text(cells, column);
  }

  /** As {@link #getString(int)}, by name. */
  public @Nullable String getString(String column) {
    return getString(cells.indexOf(column));
  }

  /** A copy of a binary's or a UUID's bytes, or of the UTF-8 text of any other value. */
  public byte @Nullable [] getBytes(int column) {
    return isNull(column) ? null : Getters.bytes(cells, column);
  }

  /** As {@link #getBytes(int)}, by name. */
  public byte @Nullable [] getBytes(String column) {
    return getBytes(cells.indexOf(column));
  }

  /** A finite date, or a timestamp at midnight. */
  public @Nullable LocalDate getDate(int column) {
    return isNull(column) ? null : Getters.date(cells, column);
  }

  /** As {@link #getDate(int)}, by name. */
  public @Nullable LocalDate getDate(String column) {
    return getDate(cells.indexOf(column));
  }

  /** A time of day before 24:00. */
  public @Nullable LocalTime getTime(int column) {
    return isNull(column) ? null : Getters.time(cells, column);
  }

  /** As {@link #getTime(int)}, by name. */
  public @Nullable LocalTime getTime(String column) {
    return getTime(cells.indexOf(column));
  }

  /** A finite timestamp or date, or an instant as the time in UTC. */
  public @Nullable LocalDateTime getTimestamp(int column) {
    return isNull(column) ? null : Getters.timestamp(cells, column);
  }

  /** As {@link #getTimestamp(int)}, by name. */
  public @Nullable LocalDateTime getTimestamp(String column) {
    return getTimestamp(cells.indexOf(column));
  }

  /** A finite instant, or a timestamp that is taken to be in UTC. */
  public @Nullable Instant getInstant(int column) {
    return isNull(column) ? null : Getters.timestamp(cells, column).toInstant(ZoneOffset.UTC);
  }

  /** As {@link #getInstant(int)}, by name. */
  public @Nullable Instant getInstant(String column) {
    return getInstant(cells.indexOf(column));
  }

  /** Sets a boolean, which is 0 or 1 as a number. */
  public Row setBoolean(int column, boolean value) {
    Setters.flag(cells, column, value);
    return this;
  }

  /** As {@link #setBoolean(int, boolean)}, by name. */
  public Row setBoolean(String column, boolean value) {
    return setBoolean(cells.indexOf(column), value);
  }

  /** Sets a whole number. */
  public Row setLong(int column, long value) {
    Setters.whole(cells, column, value);
    return this;
  }

  /** As {@link #setLong(int, long)}, by name. */
  public Row setLong(String column, long value) {
    return setLong(cells.indexOf(column), value);
  }

  /** Sets a floating-point number. */
  public Row setDouble(int column, double value) {
    Setters.real(cells, column, value);
    return this;
  }

  /** As {@link #setDouble(int, double)}, by name. */
  public Row setDouble(String column, double value) {
    return setDouble(cells.indexOf(column), value);
  }

  /** Sets a decimal number. */
  public Row setDecimal(int column, @Nullable BigDecimal value) {
    return put(column, value, Setters::decimal);
  }

  /** As {@link #setDecimal(int, BigDecimal)}, by name. */
  public Row setDecimal(String column, @Nullable BigDecimal value) {
    return setDecimal(cells.indexOf(column), value);
  }

  /** Sets a string, or a value of any type from its text form. */
  public Row setString(int column, @Nullable String value) {
    return put(column, value, Setters::text);
  }

  /** As {@link #setString(int, String)}, by name. */
  public Row setString(String column, @Nullable String value) {
    return setString(cells.indexOf(column), value);
  }

  /** Sets a copy of some bytes. */
  public Row setBytes(int column, byte @Nullable [] value) {
    return put(column, value, Setters::bytes);
  }

  /** As {@link #setBytes(int, byte[])}, by name. */
  public Row setBytes(String column, byte @Nullable [] value) {
    return setBytes(cells.indexOf(column), value);
  }

  /** Sets a date. */
  public Row setDate(int column, @Nullable LocalDate value) {
    return put(column, value, Setters::date);
  }

  /** As {@link #setDate(int, LocalDate)}, by name. */
  public Row setDate(String column, @Nullable LocalDate value) {
    return setDate(cells.indexOf(column), value);
  }

  /** Sets a time of day. */
  public Row setTime(int column, @Nullable LocalTime value) {
    return put(column, value, Setters::time);
  }

  /** As {@link #setTime(int, LocalTime)}, by name. */
  public Row setTime(String column, @Nullable LocalTime value) {
    return setTime(cells.indexOf(column), value);
  }

  /** Sets a timestamp, which a column of instants takes to be in UTC. */
  public Row setTimestamp(int column, @Nullable LocalDateTime value) {
    return put(column, value, Setters::timestamp);
  }

  /** As {@link #setTimestamp(int, LocalDateTime)}, by name. */
  public Row setTimestamp(String column, @Nullable LocalDateTime value) {
    return setTimestamp(cells.indexOf(column), value);
  }

  /** Sets an instant, which a column with no zone takes as the time in UTC. */
  public Row setInstant(int column, @Nullable Instant value) {
    return put(column, value, Setters::instant);
  }

  /** As {@link #setInstant(int, Instant)}, by name. */
  public Row setInstant(String column, @Nullable Instant value) {
    return setInstant(cells.indexOf(column), value);
  }

  /** Sets NULL. */
  public Row setNull(int column) {
    cells.setNull(column);
    return this;
  }

  /** As {@link #setNull(int)}, by name. */
  public Row setNull(String column) {
    return setNull(cells.indexOf(column));
  }

  private <T> Row put(int column, @Nullable T value, Setter<T> setter) {
    if (value == null) {
      return setNull(column);
    }
    setter.set(cells, column, value);
    return this;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    cells.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    cells.read(in);
  }

  /** Whether the other is a row with the same names, types and values. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Row row && cells.equals(row.cells);
  }

  /** The same for equal rows in every JVM, so a Partitioner may use it. */
  @Override
  public int hashCode() {
    return cells.hashCode();
  }

  /** The values with tabs between them, and {@code \N} for NULL. Nothing is escaped. */
  @Override
  public String toString() {
    StringJoiner line = new StringJoiner("\t");
    for (int column = 0; column < schema().size(); column++) {
      line.add(Objects.requireNonNullElse(getString(column), "\\N"));
    }
    return line.toString();
  }
}
