package io.ladle.sqoop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.UUID;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;

/**
 * How a field of a generated class, which holds its column's exact value, appears in Sqoop's Java
 * types and in its bytes. Only generated code names these.
 */
public enum SqoopType {
  BOOLEAN(Boolean.class),
  /** MySQL's {@code tinyint(1)}, which the field holds as a number. */
  TINY_BOOLEAN(Boolean.class),
  INTEGER(Integer.class),
  LONG(Long.class),
  FLOAT(Float.class),
  DOUBLE(Double.class),
  DECIMAL(BigDecimal.class),
  STRING(String.class),
  CLOB(String.class),
  ID(String.class),
  BYTES(BytesWritable.class),
  BLOB(BytesWritable.class),
  DATE(Date.class),
  TIME(Time.class),
  DURATION(Time.class),
  TIMESTAMP(Timestamp.class),
  INSTANT(Timestamp.class);

  private final Class<?> shown;

  SqoopType(Class<?> shown) {
    this.shown = shown;
  }

  /** The class in which Sqoop's accessors give and take a value. */
  public Class<?> shown() {
    return shown;
  }

  static boolean isInfinite(Object exact) {
    return exact instanceof Instant
        ? exact.equals(Instant.MAX) || exact.equals(Instant.MIN)
        : exact instanceof LocalDateTime time
            ? isInfinite(time.toLocalDate())
            : exact.equals(LocalDate.MAX) || exact.equals(LocalDate.MIN);
  }

  Object show(Object exact) {
    if (isInfinite(exact)) {
      throw new IllegalStateException("a " + shown.getName() + " cannot be infinite");
    }
    return switch (this) {
      case TINY_BOOLEAN -> (Integer) exact != 0;
      case ID -> exact.toString();
      case BYTES, BLOB -> new BytesWritable((byte[]) exact);
      case DATE -> Date.valueOf((LocalDate) exact);
      case TIME -> time(LocalDate.EPOCH.atTime((LocalTime) exact));
      case DURATION -> time(LocalDate.EPOCH.atStartOfDay().plus((Duration) exact));
      case TIMESTAMP -> Timestamp.valueOf((LocalDateTime) exact);
      case INSTANT -> Timestamp.from((Instant) exact);
      default -> exact;
    };
  }

  private static Time time(LocalDateTime wall) {
    return new Time(Timestamp.valueOf(wall).getTime());
  }

  Object exact(Object value) {
    return switch (this) {
      case TINY_BOOLEAN -> (Boolean) value ? 1 : 0;
      case ID -> UUID.fromString((String) value);
      case BYTES, BLOB -> ((BytesWritable) value).copyBytes();
      case DATE -> wallClock(new Timestamp(((Date) value).getTime())).toLocalDate();
      case TIME -> wallClock(new Timestamp(((Time) value).getTime())).toLocalTime();
      case DURATION -> {
        // MySQL's times reach some weeks from the epoch. Any other date only carries a time of day.
        LocalDateTime wall = wallClock(new Timestamp(((Time) value).getTime()));
        boolean span = wall.getYear() == 1969 || wall.getYear() == 1970;
        yield Duration.between((span ? LocalDate.EPOCH : wall.toLocalDate()).atStartOfDay(), wall);
      }
      case TIMESTAMP -> wallClock((Timestamp) value);
      case INSTANT -> ((Timestamp) value).toInstant();
      default -> shown.cast(value);
    };
  }

  private static LocalDateTime wallClock(Timestamp time) {
    LocalDateTime wall = time.toLocalDateTime();
    boolean beforeChrist = time.before(Timestamp.valueOf(LocalDateTime.of(1, 1, 1, 0, 0)));
    return beforeChrist ? wall.withYear(1 - wall.getYear()) : wall;
  }

  /** Whether Sqoop's type gives a value back as it is. */
  boolean holds(Object exact) {
    return exact instanceof byte[] || (!isInfinite(exact) && exact(show(exact)).equals(exact));
  }

  void write(Object exact, DataOutput out) throws IOException {
    Object value = show(exact);
    if (this == BLOB || this == CLOB) {
      out.writeBoolean(false);
    }
    switch (this) {
      case BOOLEAN, TINY_BOOLEAN -> out.writeBoolean((Boolean) value);
      case INTEGER -> out.writeInt((Integer) value);
      case LONG -> out.writeLong((Long) value);
      case FLOAT -> out.writeFloat((Float) value);
      case DOUBLE -> out.writeDouble((Double) value);
      case DECIMAL -> {
        BigInteger digits = ((BigDecimal) value).unscaledValue();
        out.writeInt(((BigDecimal) value).scale());
        out.writeBoolean(digits.bitLength() < Long.SIZE);
        if (digits.bitLength() < Long.SIZE) {
          out.writeLong(digits.longValue());
        } else {
          Text.writeString(out, digits.toString());
        }
      }
      case BYTES, BLOB -> ((BytesWritable) value).write(out);
      case DATE -> out.writeLong(((Date) value).getTime());
      case TIME, DURATION -> out.writeLong(((Time) value).getTime());
      case TIMESTAMP, INSTANT -> {
        out.writeLong(((Timestamp) value).getTime());
        out.writeInt(((Timestamp) value).getNanos());
      }
      default -> Text.writeString(out, (String) value);
    }
  }

  Object read(DataInput in) throws IOException {
    if ((this == BLOB || this == CLOB) && flag(in)) {
      throw new IOException("a value refers to a file in _lob, which Ladle does not read");
    }
    return exact(
        switch (this) {
          case BOOLEAN, TINY_BOOLEAN -> flag(in);
          case INTEGER -> in.readInt();
          case LONG -> in.readLong();
          case FLOAT -> in.readFloat();
          case DOUBLE -> in.readDouble();
          case DECIMAL -> {
            int scale = in.readInt();
            yield flag(in)
                ? BigDecimal.valueOf(in.readLong(), scale)
                : new BigDecimal(new BigInteger(Text.readString(in)), scale);
          }
          case BYTES, BLOB -> {
            BytesWritable bytes = new BytesWritable();
            bytes.readFields(in);
            yield bytes;
          }
          case DATE -> new Date(in.readLong());
          case TIME, DURATION -> new Time(in.readLong());
          case TIMESTAMP, INSTANT -> {
            Timestamp time = new Timestamp(in.readLong());
            time.setNanos(in.readInt());
            yield time;
          }
          case STRING, CLOB, ID -> Text.readString(in);
        });
  }

  static boolean flag(DataInput in) throws IOException {
    byte flag = in.readByte();
    if (flag != 0 && flag != 1) {
      throw new IOException(
          "these bytes are not Sqoop's record of this class's columns; for those of Ladle's own record class, write that class with \"ladle codegen\"");
    }
    return flag == 1;
  }
}
