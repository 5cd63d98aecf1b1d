package io.ladle.dialect.mysql.internal.binlog;

import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column, as far as is needed to read a key from a row of the log.
 *
 * @param type its whole declaration, such as {@code int unsigned} or {@code binary(16)}
 * @param collation its collation, or empty
 */
record LoggedColumn(String name, String type, String collation, boolean generated) {
  private static final Pattern PARTS = Pattern.compile("([a-z]+)(?:\\((\\d+))?");
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
  private static final Map<String, String> CHARSETS =
      Map.of(
          "utf8mb4",
          "UTF-8",
          "utf8mb3",
          "UTF-8",
          "utf8",
          "UTF-8",
          "ascii",
          "US-ASCII",
          "latin1",
          "windows-1252");

  /** The client counts earlier days in the Julian calendar, and the server does not. */
  private static final int FIRST_YEAR = 1583;

  /** Makes the text of a value from what the client has read, or nothing if it cannot. */
  @FunctionalInterface
  interface Printer {
    Optional<String> print(Serializable cell);
  }

  /** A table's columns in the order of the log, which has the invisible ones too. */
  static List<LoggedColumn> of(BinlogServer server, TableName table) throws SQLException {
    return server.rows("SHOW FULL COLUMNS FROM " + new MySqlSyntax().quote(table)).stream()
        .map(
            row ->
                new LoggedColumn(
                    row.get(0),
                    row.get(1),
                    row.get(2),
                    row.get(6).matches("(?i).*(VIRTUAL|STORED).*")))
        .toList();
  }

  /** How its values are printed, if they can serve in a key. */
  Optional<Printer> printer() {
    Matcher parts = PARTS.matcher(type);
    if (!parts.lookingAt()) {
      return Optional.empty();
    }
    String base = parts.group(1);
    Integer bits = INTEGER_BITS.get(base);
    if (bits != null) {
      long mask = -1L >>> (Long.SIZE - bits);
      boolean unsigned = type.contains("unsigned");
      return Optional.of(
          cell ->
              Optional.of(
                  unsigned
                      ? Long.toUnsignedString(((Number) cell).longValue() & mask)
                      : cell.toString()));
    }
    return switch (base) {
      case "decimal" -> Optional.of(cell -> Optional.of(((BigDecimal) cell).toPlainString()));
      case "char", "varchar", "tinytext", "text" -> text();
      case "binary" -> Optional.of(bytes(Integer.parseInt(parts.group(2))));
      case "varbinary", "tinyblob", "blob" -> Optional.of(bytes(0));
      case "date" -> Optional.of(cell -> time(cell).map(time -> time.toLocalDate().toString()));
      case "datetime", "timestamp" ->
          Optional.of(cell -> time(cell).map(DateTimeFormatter.ISO_LOCAL_DATE_TIME::format));
      default -> Optional.empty();
    };
  }

  private Optional<Printer> text() {
    return Optional.ofNullable(CHARSETS.get(collation.replaceFirst("_.*", "")))
        .map(Charset::forName)
        .map(
            charset ->
                cell -> {
                  try {
                    return Optional.of(
                        charset.newDecoder().decode(ByteBuffer.wrap((byte[]) cell)).toString());
                  } catch (CharacterCodingException odd) {
                    return Optional.empty();
                  }
                });
  }

  /** The log leaves out the zeros that pad a value. */
  private static Printer bytes(int padded) {
    return cell -> {
      byte[] bytes = (byte[]) cell;
      return Optional.of(
          "\\x" + HexFormat.of().formatHex(Arrays.copyOf(bytes, Math.max(padded, bytes.length))));
    };
  }

  private static Optional<LocalDateTime> time(Serializable micros) {
    return Optional.of(
            LocalDateTime.ofInstant(
                Instant.EPOCH.plus((Long) micros, ChronoUnit.MICROS), ZoneOffset.UTC))
        .filter(time -> time.getYear() >= FIRST_YEAR);
  }
}
