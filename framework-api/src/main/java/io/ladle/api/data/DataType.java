package io.ladle.api.data;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The type of a column. Each {@link Kind} says how its values lie in a {@link ColumnVector}.
 *
 * @param kind the family of values
 * @param precision a number's digits, or the greatest length of a string (in characters), a binary
 *     (in bytes) or bits; 0 where there is no limit or it has no meaning
 * @param scale the digits after the point, of a number or of a time's seconds; otherwise 0
 * @param members the parts of a nested type: a list's {@code element}, a map's {@code key} and
 *     {@code value}, or a struct's fields; otherwise none
 */
public record DataType(Kind kind, int precision, int scale, List<Member> members) {
  /** The most digits of a {@link Kind#DECIMAL}: all that common readers of files can hold. */
  public static final int MAX_DECIMAL_DIGITS = 38;

  /** The most digits of a decimal that lies in a {@link LongVector}. */
  public static final int MAX_LONG_DIGITS = 18;

  /** A date, timestamp or instant that is later than all others. Its negation is the earliest. */
  public static final long INFINITY = Long.MAX_VALUE;

  public static final DataType BOOLEAN = of(Kind.BOOLEAN);
  public static final DataType INT8 = of(Kind.INT8);
  public static final DataType INT16 = of(Kind.INT16);
  public static final DataType INT32 = of(Kind.INT32);
  public static final DataType INT64 = of(Kind.INT64);
  public static final DataType FLOAT32 = of(Kind.FLOAT32);
  public static final DataType FLOAT64 = of(Kind.FLOAT64);
  public static final DataType NUMERIC = of(Kind.NUMERIC);
  public static final DataType STRING = of(Kind.STRING);
  public static final DataType BINARY = of(Kind.BINARY);
  public static final DataType DATE = of(Kind.DATE);
  public static final DataType UUID = of(Kind.UUID);
  public static final DataType JSON = of(Kind.JSON);

  static final int MAX_DEPTH = 64;
  static final int MICRO_DIGITS = 6;
  private static final int NANO_DIGITS = 9;

  /**
   * The families of values. A <i>tick</i> is a microsecond, or a nanosecond if the scale is above
   * 6. The calendar is the proleptic Gregorian one.
   */
  public enum Kind {
    /** A long, 0 or 1. */
    BOOLEAN,
    /** A long within 8 signed bits. */
    INT8,
    /** A long within 16 signed bits. */
    INT16,
    /** A long within 32 signed bits. */
    INT32,
    /** A long. */
    INT64,
    /** A double that a float holds exactly. */
    FLOAT32,
    /** A double. */
    FLOAT64,
    /**
     * The unscaled value: a long up to 18 digits of precision, and above that 16 bytes of
     * big-endian two's complement.
     */
    DECIMAL,
    /**
     * A number of any size whose scale belongs to the value, as ASCII digits with no exponent, or
     * {@code NaN}, {@code Infinity} or {@code -Infinity}.
     */
    NUMERIC,
    /** UTF-8 bytes. */
    STRING,
    /** Bytes. */
    BINARY,
    /** A string of bits, as the ASCII digits 0 and 1. */
    BITS,
    /** A long: days since 1970-01-01, or an {@linkplain DataType#INFINITY infinity}. */
    DATE,
    /** A long: ticks since midnight, up to and including 24:00:00. */
    TIME,
    /** A long: a signed number of ticks. */
    DURATION,
    /** A long: ticks since 1970-01-01 00:00 on a wall clock of no zone, or an infinity. */
    TIMESTAMP,
    /** A long: ticks since 1970-01-01 00:00 UTC, or an infinity. */
    INSTANT,
    /** 16 bytes, in the order that they are printed. */
    UUID,
    /** A JSON document, as UTF-8 bytes. */
    JSON,
    /** Any number of values of one type, in the bytes that a {@link NestedWriter} makes. */
    LIST,
    /** Pairs of a key, which does not nest and is never NULL, and a value; likewise. */
    MAP,
    /** Named fields, in order; likewise. */
    STRUCT;

    public boolean isNested() {
      return this == LIST || this == MAP || this == STRUCT;
    }
  }

  /**
   * One part of a nested type.
   *
   * @param name its name, which may be any text
   * @param type the type of its values
   */
  public record Member(String name, DataType type) {}

  public DataType {
    // The JSON of a flat type has no members.
    members = members == null ? List.of() : List.copyOf(members);
    if (!fit(kind, members)) {
      throw new IllegalArgumentException(
          "%s cannot have the members %s"
              .formatted(spelling(kind), members.stream().map(Member::name).toList()));
    }
    if (kind == Kind.MAP && members.get(0).type().isNested()) {
      throw new IllegalArgumentException("a map's key cannot be a " + members.get(0).type());
    }
    if (depth(members) > MAX_DEPTH) {
      throw new IllegalArgumentException("a type may nest " + MAX_DEPTH + " levels deep, no more");
    }
    boolean valid =
        switch (kind) {
          case DECIMAL ->
              precision >= 1 && precision <= MAX_DECIMAL_DIGITS && scale >= 0 && scale <= precision;
          case NUMERIC -> scale >= 0 && scale <= precision;
          case STRING, BINARY, BITS -> precision >= 0 && scale == 0;
          case TIME, DURATION, TIMESTAMP, INSTANT ->
              precision == 0 && scale >= 0 && scale <= NANO_DIGITS;
          default -> precision == 0 && scale == 0;
        };
    if (!valid) {
      throw new IllegalArgumentException(
          spelling(kind) + " cannot have precision " + precision + " and scale " + scale);
    }
  }

  /** A type that does not nest. */
  public DataType(Kind kind, int precision, int scale) {
    this(kind, precision, scale, List.of());
  }

  private static int depth(List<Member> members) {
    int deepest = 0;
    for (Member member : members) {
      deepest = Math.max(deepest, 1 + depth(member.type().members()));
    }
    return deepest;
  }

  private static boolean fit(Kind kind, List<Member> members) {
    if (!kind.isNested() || members.isEmpty()) {
      return !kind.isNested() && members.isEmpty();
    }
    List<String> names = members.stream().map(Member::name).toList();
    return kind == Kind.STRUCT
        ? Set.copyOf(names).size() == names.size()
        : names.equals(kind == Kind.LIST ? List.of("element") : List.of("key", "value"));
  }

  public static DataType list(DataType element) {
    return new DataType(Kind.LIST, 0, 0, List.of(new Member("element", element)));
  }

  public static DataType map(DataType key, DataType value) {
    return new DataType(
        Kind.MAP, 0, 0, List.of(new Member("key", key), new Member("value", value)));
  }

  /** A struct of one or more fields, whose names differ; letter case counts. */
  public static DataType struct(List<Member> fields) {
    return new DataType(Kind.STRUCT, 0, 0, fields);
  }

  private static DataType of(Kind kind) {
    return new DataType(kind, 0, 0);
  }

  /**
   * The type that holds SQL's {@code DECIMAL(precision, scale)}, where the scale may be negative or
   * above the precision: a {@link Kind#DECIMAL} up to 38 digits, and a {@link Kind#NUMERIC} above.
   */
  public static DataType decimal(int precision, int scale) {
    int digits = scale < 0 ? precision - scale : Math.max(precision, scale);
    Kind kind = digits <= MAX_DECIMAL_DIGITS ? Kind.DECIMAL : Kind.NUMERIC;
    return new DataType(kind, digits, Math.max(scale, 0));
  }

  public static DataType string(int maxCharacters) {
    return new DataType(Kind.STRING, maxCharacters, 0);
  }

  public static DataType binary(int maxBytes) {
    return new DataType(Kind.BINARY, maxBytes, 0);
  }

  public static DataType bits(int maxBits) {
    return new DataType(Kind.BITS, maxBits, 0);
  }

  public static DataType time(int scale) {
    return new DataType(Kind.TIME, 0, scale);
  }

  public static DataType duration(int scale) {
    return new DataType(Kind.DURATION, 0, scale);
  }

  public static DataType timestamp(int scale) {
    return new DataType(Kind.TIMESTAMP, 0, scale);
  }

  public static DataType instant(int scale) {
    return new DataType(Kind.INSTANT, 0, scale);
  }

  /**
   * Reads what {@link #toString} writes, in any letter case. A time with no scale has 6.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static DataType parse(String text) {
    return new TypeParser(text).whole();
  }

  /** Whether the values are a count of ticks. */
  public boolean hasTicks() {
    return hasTicks(kind);
  }

  static boolean hasTicks(Kind kind) {
    return kind == Kind.TIME
        || kind == Kind.DURATION
        || kind == Kind.TIMESTAMP
        || kind == Kind.INSTANT;
  }

  /** How many ticks make a second, for a type that {@linkplain #hasTicks has them}. */
  public long ticksPerSecond() {
    return scale > MICRO_DIGITS ? 1_000_000_000L : 1_000_000L;
  }

  /** Whether the values lie in a {@link LongVector}. */
  public boolean isLong() {
    return switch (kind) {
      case BOOLEAN, INT8, INT16, INT32, INT64, DATE, TIME, DURATION, TIMESTAMP, INSTANT -> true;
      case DECIMAL -> precision <= MAX_LONG_DIGITS;
      default -> false;
    };
  }

  /** Whether the values lie in a {@link DoubleVector}. All that are neither are bytes. */
  public boolean isDouble() {
    return kind == Kind.FLOAT32 || kind == Kind.FLOAT64;
  }

  /** Whether it is a list, a map or a struct. */
  public boolean isNested() {
    return kind.isNested();
  }

  /** The same shape, with each type in it that does not nest replaced; or this type, replaced. */
  public DataType mapLeaves(UnaryOperator<DataType> change) {
    if (!isNested()) {
      return change.apply(this);
    }
    return new DataType(
        kind,
        0,
        0,
        members.stream()
            .map(part -> new Member(part.name(), part.type().mapLeaves(change)))
            .toList());
  }

  /** The types in it that do not nest, depth first; or just this one. */
  public List<DataType> leaves() {
    return isNested()
        ? members.stream().flatMap(part -> part.type().leaves().stream()).toList()
        : List.of(this);
  }

  /** Whether it is an integer, a float or a decimal of any size. */
  public boolean isNumber() {
    return kind.compareTo(Kind.INT8) >= 0 && kind.compareTo(Kind.NUMERIC) <= 0;
  }

  /** Whether the values are JSON text: a document, or a nested value. */
  public boolean isJson() {
    return kind == Kind.JSON || isNested();
  }

  static String spelling(Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  /** The type as a job writes it, such as {@code decimal(15,2)} or {@code timestamp(3)}. */
  @Override
  public String toString() {
    if (isNested()) {
      return members.stream()
          .map(
              part ->
                  (kind == Kind.STRUCT ? TypeParser.quote(part.name()) + ":" : "") + part.type())
          .collect(Collectors.joining(",", spelling(kind) + "<", ">"));
    }
    if (hasTicks()) {
      return spelling(kind) + "(" + scale + ")";
    }
    if (precision == 0) {
      return spelling(kind);
    }
    boolean number = kind == Kind.DECIMAL || kind == Kind.NUMERIC;
    return spelling(kind) + "(" + precision + (number ? "," + scale : "") + ")";
  }
}
