package io.ladle.sqoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.jspecify.annotations.Nullable;

/** The superclass of what {@code sqoop codegen} writes. Its protected members serve that code. */
public abstract class SqoopRecord implements Cloneable, DBWritable, Writable {
  /**
   * What the records of one class share.
   *
   * @param columns the columns' names
   * @param members what follows {@code get_} for each
   * @param types their types
   * @param nulls the text that is parsed as NULL in each
   * @param firstRequired whether the first column holds no NULL. Then the flag for one is free to
   *     mark the bytes of Ladle's own record class, which hold every value exactly
   * @param input the marks of the text that is parsed
   * @param output those of the text that is printed
   */
  public record Shape(
      List<String> columns,
      List<String> members,
      List<SqoopType> types,
      List<String> nulls,
      boolean firstRequired,
      DelimiterSet input,
      DelimiterSet output) {}

  private final Shape shape;

  protected SqoopRecord(Shape shape) {
    this.shape = shape;
  }

  /** Sets every field from one record of delimited text, and gives this record. */
  public abstract SqoopRecord parse(CharSequence line);

  public abstract SqoopRecord parse(Text line);

  public abstract SqoopRecord parse(byte[] line);

  public abstract SqoopRecord parse(char[] line);

  public abstract SqoopRecord parse(ByteBuffer line);

  public abstract SqoopRecord parse(CharBuffer line);

  protected abstract @Nullable Object[] exactValues();

  protected abstract void assignExact(int column, @Nullable Object value);

  protected abstract String print(int column, @Nullable Object exact);

  /** A new map of the values, in Sqoop's types, by the names that follow {@code get_}. */
  public Map<String, @Nullable Object> getFieldMap() {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (Object value : exactValues()) {
      map.put(shape.members().get(map.size()), shown(map.size(), value));
    }
    return map;
  }

  /** Sets a field, by its column's name or its own, to null or a value of Sqoop's type. */
  public void setField(String name, @Nullable Object value) {
    int column = (shape.columns().contains(name) ? shape.columns() : shape.members()).indexOf(name);
    if (column < 0) {
      throw new IllegalArgumentException("no column " + name + " among " + shape.columns());
    }
    assignShown(column, value);
  }

  /** Binds the fields to the parameters after the first {@code offset}, and gives their number. */
  public int write(PreparedStatement statement, int offset) throws SQLException {
    int number = offset;
    for (Object value : getFieldMap().values()) {
      statement.setObject(
          ++number, value instanceof BytesWritable bytes ? bytes.copyBytes() : value);
    }
    return number - offset;
  }

  public String toString(boolean terminated) {
    return toString(shape.output(), terminated);
  }

  public String toString(DelimiterSet marks) {
    return toString(marks, true);
  }

  /** The record as Sqoop prints it, whether or not that parses back. */
  public String toString(DelimiterSet marks, boolean terminated) {
    StringJoiner line = new StringJoiner(String.valueOf(marks.getFieldsTerminatedBy()));
    @Nullable Object[] values = exactValues();
    for (int i = 0; i < values.length; i++) {
      SqoopType type = shape.types().get(i);
      Object value = values[i];
      boolean word = type == SqoopType.TINY_BOOLEAN && value != null && type.holds(value);
      line.add(marks.encode(print(i, word ? shown(i, value) : value)));
    }
    return terminated ? line.toString() + marks.getLinesTerminatedBy() : line.toString();
  }

  @Override
  public Object clone() throws CloneNotSupportedException {
    SqoopRecord copy = (SqoopRecord) super.clone();
    @Nullable Object[] values = exactValues();
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof byte[] bytes) {
        copy.assignExact(i, bytes.clone());
      }
    }
    return copy;
  }

  protected final @Nullable Object shown(int column, @Nullable Object exact) {
    return exact == null ? null : shape.types().get(column).show(exact);
  }

  protected final void assignShown(int column, @Nullable Object value) {
    assignExact(column, value == null ? null : shape.types().get(column).exact(value));
  }

  /** The texts of a record's values, with null for NULL. */
  protected final List<@Nullable String> textsOf(CharSequence line) {
    List<@Nullable String> texts = new ArrayList<>();
    for (String field : new RecordParser(shape.input()).parseRecord(line)) {
      if (texts.size() < shape.types().size()) {
        texts.add(textOf(texts.size(), field));
      } else if (!field.isEmpty()) {
        texts.add(field);
      }
    }
    return texts;
  }

  private @Nullable String textOf(int column, String field) {
    if (field.equals(shape.nulls().get(column))) {
      return null;
    }
    return switch (shape.types().get(column)) {
      case STRING, CLOB, BYTES, BLOB -> field;
      case TINY_BOOLEAN ->
          field.isEmpty() ? null : field.replace("true", "1").replace("false", "0");
      default -> field.isEmpty() ? null : field;
    };
  }

  /** Reads Sqoop's bytes; or else only the first byte of Ladle's own, and gives false. */
  protected final boolean readAsSqoop(DataInput in) throws IOException {
    for (int i = 0; i < shape.types().size(); i++) {
      boolean isNull = SqoopType.flag(in);
      if (isNull && i == 0 && shape.firstRequired()) {
        return false;
      }
      assignExact(i, isNull ? null : shape.types().get(i).read(in));
    }
    return true;
  }

  /** Writes Sqoop's bytes; or else only the first byte of Ladle's own, and gives false. */
  protected final boolean writeAsSqoop(DataOutput out) throws IOException {
    @Nullable Object[] values = exactValues();
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value == null ? i == 0 && shape.firstRequired() : !shape.types().get(i).holds(value)) {
        if (!shape.firstRequired()) {
          throw new IOException(
              "column %1$s: Sqoop's bytes cannot hold %2$s; generate the class with --map-column-java %1$s=String"
                  .formatted(shape.columns().get(i), value));
        }
        out.writeBoolean(true);
        return false;
      }
    }
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      out.writeBoolean(value == null);
      if (value != null) {
        shape.types().get(i).write(value, out);
      }
    }
    return true;
  }

  /** Sqoop's text shows an instant on the JVM's wall clock. */
  protected static LocalDateTime onWallClock(Instant time) {
    if (SqoopType.isInfinite(time)) {
      return time.equals(Instant.MAX) ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return LocalDateTime.ofInstant(time, ZoneId.systemDefault());
  }

  protected static Instant fromWallClock(LocalDateTime time) {
    if (SqoopType.isInfinite(time)) {
      return time.getYear() > 0 ? Instant.MAX : Instant.MIN;
    }
    return time.atZone(ZoneId.systemDefault()).toInstant();
  }
}
