package io.ladle.dialect.generic;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks a new column's type from those that the driver lists. Where none holds every value, the
 * column holds their text.
 */
final class NewTypes {
  /** A type for text whose limit is above this counts as having none. */
  private static final int ROOMY = 1 << 20;

  private static final int KEY_LENGTH = 255;
  private static final int UUID_LENGTH = 36;
  private static final int PRINTED_LENGTH = 48;
  private static final int LONG_DIGITS = 19;

  /** A driver may list a type such as {@code name}, {@code oid} or {@code money} before these. */
  private static final Pattern USUAL =
      Pattern.compile(
          "(?i)(SMALL|BIG)?INT(EGER|\\d)?|REAL|FLOAT\\d?|DOUBLE.*|N?VARCHAR|TIME|DATETIME2?|TIMESTAMP");

  /**
   * A row of {@link DatabaseMetaData#getTypeInfo}.
   *
   * @param limit its greatest length or precision, or 0 if the driver does not say
   * @param sized whether its name is followed by a length
   */
  private record Offer(String name, int code, long limit, boolean sized) {
    String with(String size) {
      return name.contains("()") ? name.replace("()", "(" + size + ")") : name + "(" + size + ")";
    }
  }

  private final List<Offer> offers = new ArrayList<>();
  private final TimeProbe probe;

  NewTypes(Connection connection, SqlTraits traits) throws SQLException {
    probe = new TimeProbe(connection, traits);
    try (ResultSet rows = connection.getMetaData().getTypeInfo()) {
      while (rows.next()) {
        String name = rows.getString("TYPE_NAME");
        int code = rows.getInt("DATA_TYPE");
        long limit = rows.getLong("PRECISION");
        String parameters = rows.getString("CREATE_PARAMS");
        if (!name.toUpperCase(Locale.ROOT).matches(".*(UNSIGNED|IDENTITY|SERIAL).*")) {
          offers.add(new Offer(name, code, limit, parameters != null && !parameters.isBlank()));
        }
      }
    }
    offers.sort(Comparator.comparing(offer -> !USUAL.matcher(offer.name()).matches()));
  }

  String typeFor(DataType type, boolean inKey) throws UnavailableException {
    Optional<String> own =
        switch (type.kind()) {
          case BOOLEAN ->
              named("BOOLEAN").or(() -> named("BOOL")).or(() -> integer(Types.SMALLINT));
          case INT8, INT16 -> integer(Types.SMALLINT);
          case INT32 -> integer(Types.INTEGER);
          case INT64 -> integer(Types.BIGINT);
          case FLOAT32 -> first(Types.REAL, Types.DOUBLE, Types.FLOAT).map(Offer::name);
          case FLOAT64 ->
              first(Types.DOUBLE)
                  .or(() -> first(Types.REAL).filter(any -> isLoose()))
                  .map(Offer::name);
          case DECIMAL, NUMERIC -> decimal(type.precision(), type.scale());
          case BINARY ->
              Optional.of(
                  varying(
                      first(Types.VARBINARY),
                      first(Types.BLOB, Types.LONGVARBINARY).or(this::unboundedBytes),
                      type.precision(),
                      inKey));
          case DATE -> first(Types.DATE).map(Offer::name);
          case TIME -> time(type, first(Types.TIME).map(Offer::name));
          case TIMESTAMP -> time(type, first(Types.TIMESTAMP).map(Offer::name));
          case INSTANT -> time(type, first(Types.TIMESTAMP).map(any -> "TIMESTAMP WITH TIME ZONE"));
          case UUID -> named("UUID");
          case STRING, BITS, JSON, LIST, MAP, STRUCT, DURATION -> Optional.empty();
        };
    if (own.isPresent()) {
      return own.get();
    }
    int length =
        switch (type.kind()) {
          case STRING, BITS, JSON, LIST, MAP, STRUCT -> type.precision();
          case NUMERIC -> type.precision() == 0 ? 0 : type.precision() + "-0.".length();
          case UUID -> UUID_LENGTH;
          default -> PRINTED_LENGTH;
        };
    return varying(
        first(Types.NVARCHAR, Types.VARCHAR),
        first(Types.NCLOB, Types.CLOB, Types.LONGNVARCHAR, Types.LONGVARCHAR),
        length,
        inKey);
  }

  /** A database that lists one type of integers and no decimals has one for each kind of value. */
  private boolean isLoose() {
    return first(Types.SMALLINT, Types.BIGINT, Types.DECIMAL, Types.NUMERIC).isEmpty();
  }

  /** With a length, such a type would pad its values. */
  private Optional<Offer> unboundedBytes() {
    return first(Types.BINARY).filter(offer -> !offer.sized() && offer.limit() == 0);
  }

  private Optional<String> integer(int narrowest) {
    int[] codes =
        IntStream.of(Types.SMALLINT, Types.INTEGER, Types.BIGINT)
            .dropWhile(code -> code != narrowest)
            .toArray();
    return (isLoose() ? first(Types.INTEGER) : first(codes))
        .map(Offer::name)
        .or(() -> decimal(LONG_DIGITS, 0));
  }

  private Optional<String> decimal(int precision, int scale) {
    return first(Types.DECIMAL, Types.NUMERIC)
        .filter(
            offer ->
                precision > 0
                    && precision
                        <= (offer.limit() > 0 ? offer.limit() : DataType.MAX_DECIMAL_DIGITS))
        .map(offer -> offer.with(precision + "," + scale));
  }

  private Optional<String> time(DataType type, Optional<String> name) {
    return name.stream()
        .flatMap(plain -> Stream.of(plain, TimeProbe.withDigits(plain, type.scale())))
        .filter(sqlType -> probe.digitsKept(sqlType, type.kind()) >= type.scale())
        .findFirst();
  }

  private static String varying(
      Optional<Offer> bounded, Optional<Offer> large, int length, boolean inKey)
      throws UnavailableException {
    if (bounded.isPresent()) {
      Offer offer = bounded.get();
      if (!offer.sized() && offer.limit() == 0) {
        return offer.name();
      }
      if (length > 0 && length <= offer.limit()) {
        return offer.with(String.valueOf(length));
      }
      if (offer.limit() >= ROOMY || (large.isEmpty() && offer.limit() > 0)) {
        return offer.with(String.valueOf(offer.limit()));
      }
      if (inKey) {
        return offer.with(String.valueOf(KEY_LENGTH));
      }
    }
    return large
        .map(Offer::name)
        .orElseThrow(() -> new UnavailableException("the driver lists no type for it"));
  }

  private Optional<String> named(String name) {
    return offers.stream().map(Offer::name).filter(name::equalsIgnoreCase).findFirst();
  }

  /** The first with one of some codes. Of several, a driver lists the closest first. */
  private Optional<Offer> first(int... codes) {
    return IntStream.of(codes)
        .boxed()
        .flatMap(code -> offers.stream().filter(offer -> offer.code() == code))
        .findFirst();
  }
}
