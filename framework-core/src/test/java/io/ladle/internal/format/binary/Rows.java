package io.ladle.internal.format.binary;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.NestedWriter;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Rows as lists that compare by value: each cell is a Long, a Double, a ByteBuffer or null. */
public record Rows(Schema schema, List<List<Object>> cells) {
  /** Every kind, at each of the sizes that a format treats differently. */
  public static final List<DataType> TYPES =
      Arrays.stream(
              """
              boolean int8 int16 int32 int64 float32 float64 decimal(1,1) decimal(9,2)
              decimal(18,4) decimal(19,0) decimal(38,10) numeric numeric(60,5) string string(20)
              binary binary(40) bits(70) date time(0) time(3) time(6) time(9) duration(6)
              duration(9) timestamp(0) timestamp(3) timestamp(6) timestamp(9) instant(3) instant(6)
              instant(9) uuid json"""
                  .split("\\s+"))
          .map(DataType::parse)
          .toList();

  /** Rows from cells, which may also be given as Integer or String. */
  public static Rows of(Schema schema, Object[]... rows) {
    List<List<Object>> cells = new ArrayList<>();
    for (Object[] row : rows) {
      cells.add(Arrays.stream(row).map(Rows::cell).toList());
    }
    return new Rows(schema, cells);
  }

  /** One column named v. */
  public static Rows column(String type, Object... values) {
    Object[][] rows = Arrays.stream(values).map(v -> new Object[] {v}).toArray(Object[][]::new);
    return of(Schema.of(new Column("v", DataType.parse(type))), rows);
  }

  private static Object cell(Object value) {
    if (value instanceof String text) {
      return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }
    return value instanceof Integer number ? (Object) number.longValue() : value;
  }

  /** A decimal of more than 18 digits, from its unscaled value. */
  public static ByteBuffer wide(BigInteger unscaled) {
    return ByteBuffer.allocate(16)
        .putLong(unscaled.shiftRight(64).longValue())
        .putLong(unscaled.longValue())
        .flip();
  }

  /** A column of each type, each with its own share of NULLs, repeats and runs. */
  public static Rows random(long seed, int count) {
    return random(seed, count, TYPES);
  }

  public static Rows random(long seed, int count, List<DataType> types) {
    Random random = new Random(seed);
    List<Column> columns = new ArrayList<>();
    List<List<Object>> cells = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      cells.add(new ArrayList<>());
    }
    for (DataType type : types) {
      double nulls = new double[] {0, 0, 0.0001, 0.3, 0.98, 1}[random.nextInt(6)];
      int distinct = new int[] {1, 3, 300, 9000, Integer.MAX_VALUE}[random.nextInt(5)];
      int run = new int[] {1, 1, 7, 50}[random.nextInt(4)];
      Column.Origin origin = random.nextBoolean() ? new Column.Origin("db", "\"" + type) : null;
      boolean nullable = !columns.isEmpty() && (nulls > 0 || random.nextBoolean());
      columns.add(new Column(type + " " + columns.size(), type, nullable, origin));
      Object value = null;
      for (int row = 0; row < count; row++) {
        if (row == 0 || random.nextInt(run) == 0) {
          Random source = new Random(random.nextInt(distinct) * 0x9E3779B97F4A7C15L + seed);
          value = nullable && random.nextDouble() < nulls ? null : cell(value(type, source));
        }
        cells.get(row).add(value);
      }
    }
    return new Rows(new Schema(columns, List.of(columns.get(0).name())), cells);
  }

  private static Object value(DataType type, Random random) {
    boolean edge = random.nextInt(8) == 0;
    long sign = random.nextBoolean() ? 1 : -1;
    long step = type.hasTicks() ? type.ticksPerSecond() / (long) Math.pow(10, type.scale()) : 1;
    return switch (type.kind()) {
      case BOOLEAN -> random.nextLong(2);
      case INT8 -> (long) (byte) random.nextInt();
      case INT16 -> (long) (short) random.nextInt();
      case INT32 -> edge ? Integer.MAX_VALUE ^ (sign >> 1) : (long) random.nextInt();
      case INT64 -> edge ? Long.MAX_VALUE ^ (sign >> 1) : random.nextLong() >> random.nextInt(64);
      case FLOAT32 -> edge ? special(random) : (double) (float) random.nextGaussian();
      case FLOAT64 -> edge ? special(random) : random.nextGaussian() * 1e200;
      case DECIMAL -> {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        BigInteger size =
            edge
                ? limit.subtract(BigInteger.ONE)
                : new BigInteger(random.nextInt(130), random).mod(limit);
        BigInteger unscaled = size.multiply(BigInteger.valueOf(sign));
        yield type.isLong() ? (Object) unscaled.longValue() : wide(unscaled);
      }
      case NUMERIC -> edge ? "NaN" : new BigInteger(170, random) + ".00250";
      case STRING -> "é,\"\n\0🚲".repeat(random.nextInt(2)) + digits(random, 14);
      case BINARY -> bytes(random, random.nextInt(41));
      case BITS -> new BigInteger(70, random).toString(2);
      case DATE -> edge ? sign * DataType.INFINITY : random.nextLong(-900_000, 3_000_000);
      case TIME -> {
        long day = 86_400 * type.ticksPerSecond();
        yield edge ? day : random.nextLong(day) / step * step;
      }
      case DURATION -> random.nextLong() / 1000 / step * step;
      case TIMESTAMP, INSTANT ->
          edge ? sign * DataType.INFINITY : random.nextLong() / 50 / step * step;
      case UUID -> bytes(random, 16);
      case JSON -> "{\"城\": [\"" + digits(random, 12) + "\"]}";
      case LIST, MAP, STRUCT -> {
        NestedWriter json = new NestedWriter(Long.MAX_VALUE);
        nested(type, random, json);
        BytesVector held = (BytesVector) new Scalar(type).cleared();
        json.finish(held, 0);
        yield held.getString(0);
      }
    };
  }

  private static void nested(DataType type, Random random, NestedWriter json) {
    List<DataType.Member> parts = type.members();
    switch (type.kind()) {
      case LIST -> {
        json.startList();
        for (int left = random.nextInt(4); left > 0; left--) {
          member(parts.get(0).type(), random, json);
        }
        json.endList();
      }
      case MAP -> {
        json.startObject();
        if (random.nextBoolean()) {
          json.key(TextForm.of(parts.get(0).type()), scalar(parts.get(0).type(), random), 0);
          member(parts.get(1).type(), random, json);
        }
        json.endObject();
      }
      case STRUCT -> {
        json.startObject();
        for (DataType.Member field : parts) {
          json.field(field.name());
          member(field.type(), random, json);
        }
        json.endObject();
      }
      default -> json.value(TextForm.of(type), scalar(type, random), 0);
    }
  }

  private static void member(DataType type, Random random, NestedWriter json) {
    if (random.nextInt(5) == 0) {
      json.writeNull();
    } else {
      nested(type, random, json);
    }
  }

  private static ColumnVector scalar(DataType type, Random random) {
    Rows one = column(type.toString(), value(type, random));
    Batch batch = new Batch(one.schema());
    one.fill(batch, 0);
    return batch.vector(0);
  }

  private static double special(Random random) {
    double[] values = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, 0.0};
    return values[random.nextInt(values.length)];
  }

  private static String digits(Random random, int most) {
    return Long.toString(random.nextLong(1L << 60, 1L << 62))
        .substring(2, 2 + random.nextInt(most));
  }

  private static ByteBuffer bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  /** Fills a batch from a row on, and returns the first row that did not fit. */
  public int fill(Batch batch, int from) {
    batch.clear();
    int next = from;
    for (; next < cells.size() && !batch.isFull(); next++) {
      for (int i = 0; i < schema.size(); i++) {
        Object cell = cells.get(next).get(i);
        if (cell instanceof Long number) {
          batch.longs(i).set(batch.size(), number);
        } else if (cell instanceof Double number) {
          batch.doubles(i).set(batch.size(), number);
        } else if (cell instanceof ByteBuffer bytes) {
          batch.bytes(i).set(batch.size(), bytes.array());
        } else {
          batch.vector(i).setNull(batch.size());
        }
      }
      batch.endRow();
    }
    return next;
  }

  /** Appends a batch's rows. */
  public void add(Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < schema.size(); i++) {
        values.add(get(batch.vector(i), row));
      }
      cells.add(values);
    }
  }

  /** The columns' types, with spaces between. */
  public String types() {
    return schema.columns().stream().map(c -> c.type().toString()).collect(Collectors.joining(" "));
  }

  /** Each row as its values with bars between. */
  public List<String> text() {
    List<String> lines = new ArrayList<>();
    Batch batch = new Batch(schema);
    while (lines.size() < cells.size()) {
      fill(batch, lines.size());
      for (int row = 0; row < batch.size(); row++) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 0; i < schema.size(); i++) {
          TextForm form = TextForm.of(schema.column(i).type());
          line.add(batch.vector(i).isNull(row) ? "null" : form.print(batch.vector(i), row));
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }

  private static Object get(ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof LongVector longs) {
      return longs.get(row);
    }
    if (vector instanceof DoubleVector doubles) {
      return doubles.get(row);
    }
    return ByteBuffer.wrap(((BytesVector) vector).getBytes(row));
  }
}
