package io.ladle.internal.codegen;

import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeVariableName;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The private methods that some types of field need. A class gets only those that it calls. */
final class Helpers {
  private final Set<String> on;
  private final List<MethodSpec> all = new ArrayList<>();

  Helpers(TextRules rules) {
    on = rules.csv() ? Set.of("csv") : Set.of();
    addJdbc();
    addPlainValues();
    addDates();
    addInstants();
  }

  /** The helpers that some methods call, directly or through others. */
  List<MethodSpec> calledBy(List<MethodSpec> callers) {
    List<MethodSpec> called = new ArrayList<>();
    Deque<MethodSpec> left = new ArrayDeque<>(callers);
    while (!left.isEmpty()) {
      String code = left.remove().code().toString();
      for (MethodSpec helper : all) {
        if (code.contains(helper.name() + "(") && !called.contains(helper)) {
          called.add(helper);
          left.add(helper);
        }
      }
    }
    return called;
  }

  private void add(MethodSpec.Builder signature, String body) {
    all.add(signature.addCode(Code.of(Code.select(on, body))).build());
  }

  private void add(Class<?> returned, String name, Class<?> parameter, String body) {
    add(
        Code.helper(returned, name)
            .addParameter(parameter, parameter == String.class ? "text" : "value"),
        body);
  }

  private void addJdbc() {
    TypeVariableName any = TypeVariableName.get("V");
    add(
        Code.helper(Object.class, "orNull")
            .addTypeVariable(any)
            .returns(any)
            .addParameter(any, "value")
            .addParameter(ResultSet.class, "rows")
            .addException(SQLException.class),
        "return rows.wasNull() ? null : value;\n");
    add(
        Code.helper(void.class, "bind")
            .addParameter(PreparedStatement.class, "statement")
            .addParameter(int.class, "number")
            .addParameter(Object.class, "value")
            .addParameter(int.class, "type")
            .addException(SQLException.class),
        """
        if (value == null) {
          statement.setNull(number, type);
        } else {
          statement.setObject(number, value);
        }
        """);
    add(
        Code.helper(String.class, "readBits")
            .addParameter(ResultSet.class, "rows")
            .addParameter(int.class, "number")
            .addParameter(int.class, "width")
            .addException(SQLException.class),
        """
        Object value = rows.getObject(number);
        if (value instanceof byte[]) {
          return new BigInteger(1, (byte[]) value).setBit(width).toString(2).substring(1);
        }
        return value instanceof Boolean ? ((Boolean) value ? "1" : "0") : rows.getString(number);
        """);
  }

  private void addPlainValues() {
    add(
        Code.helper(boolean.class, "writePresence")
            .addParameter(DataOutput.class, "out")
            .addParameter(Object.class, "value")
            .addException(IOException.class),
        """
        out.writeBoolean(value != null);
        return value != null;
        """);
    add(
        Code.helper(byte[].class, "readBytes")
            .addParameter(DataInput.class, "in")
            .addException(IOException.class),
        """
        byte[] bytes = new byte[WritableUtils.readVInt(in)];
        in.readFully(bytes);
        return bytes;
        """);
    add(
        Boolean.class,
        "parseBoolean",
        String.class,
        """
        if (!text.matches("(?i)true|t|1|false|f|0")) {
          throw new IllegalArgumentException("neither true nor false");
        }
        return "tT1".indexOf(text.charAt(0)) >= 0;
        """);
    add(
        UUID.class,
        "parseUuid",
        String.class,
        "return text == null ? null : UUID.fromString(text);\n");
    add(
        String.class,
        "formatBytes",
        byte[].class,
        """
        [csv] return "\\\\x" + new BytesWritable(value).toString().replace(" ", "");
        [!csv] return new BytesWritable(value).toString();
        """);
    add(
        byte[].class,
        "parseBytes",
        String.class,
        """
        String hex = text.replace("\\\\x", "").replace(" ", "");
        if (hex.length() % 2 != 0) {
          throw new IllegalArgumentException("an odd number of digits");
        }
        byte[] bytes = new byte[hex.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) Integer.parseInt("0" + hex.substring(2 * i, 2 * i + 2), 16);
        }
        return bytes;
        """);
    add(
        String.class,
        "formatDuration",
        Duration.class,
        """
        if (value == null) {
          return null;
        }
        long hours = value.abs().toHours();
        LocalTime rest = LocalTime.MIDNIGHT.plus(value.abs().minusHours(hours));
        return (value.isNegative() ? "-" : "") + (hours < 10 ? "0" : "") + hours
            + DateTimeFormatter.ISO_LOCAL_TIME.format(rest).substring(2);
        """);
    add(
        Duration.class,
        "parseDuration",
        String.class,
        """
        if (text == null) {
          return null;
        }
        int colon = Math.max(0, text.indexOf(':'));
        Duration length = Duration.ofHours(Math.abs(Long.parseLong(text.substring(0, colon))))
            .plusNanos(LocalTime.parse("00" + text.substring(colon)).toNanoOfDay());
        return text.startsWith("-") ? length.negated() : length;
        """);
  }

  private void addDates() {
    add(
        String.class,
        "formatDate",
        LocalDate.class,
        """
        int year = value.getYear();
        if (year >= 1 && year <= 9999) {
          return value.toString();
        } else if (value.equals(LocalDate.MAX) || value.equals(LocalDate.MIN)) {
          return year > 0 ? "infinity" : "-infinity";
        }
        return String.format(Locale.ROOT, year > 0 ? "%04d-%02d-%02d" : "%04d-%02d-%02d (BC)",
            year > 0 ? year : 1 - year, value.getMonthValue(), value.getDayOfMonth());
        """);
    add(
        LocalDate.class,
        "parseDate",
        String.class,
        """
        if (text.equals("infinity") || text.equals("-infinity")) {
          return text.startsWith("-") ? LocalDate.MIN : LocalDate.MAX;
        } else if (text.length() == 10 || !text.matches("\\\\d{4,}-\\\\d\\\\d-\\\\d\\\\d( \\\\(BC\\\\))?")) {
          return LocalDate.parse(text);
        }
        String[] parts = text.split("[- ]");
        int year = Integer.parseInt(parts[0]);
        return LocalDate.of(parts.length > 3 ? 1 - year : year, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
        """);
    add(
        String.class,
        "formatTimestamp",
        LocalDateTime.class,
        """
        String date = formatDate(value.toLocalDate());
        String time = DateTimeFormatter.ISO_LOCAL_TIME.format(value);
        [csv] return date.endsWith("infinity") ? date : date + " " + time;
        [!csv] return date.endsWith("infinity") ? date : date + " " + time + (value.getNano() == 0 ? ".0" : "");
        """);
    add(
        LocalDateTime.class,
        "parseTimestamp",
        String.class,
        """
        int space = text.lastIndexOf(' ');
        if (space < 0) {
          return text.equals("infinity") ? LocalDateTime.MAX : parseDate(text).atStartOfDay();
        }
        return parseDate(text.substring(0, space)).atTime(LocalTime.parse(text.substring(space + 1)));
        """);
  }

  private void addInstants() {
    add(
        String.class,
        "formatInstant",
        Instant.class,
        """
        [csv] String text = formatTimestamp(toOffset(value).toLocalDateTime());
        [csv] return text.endsWith("infinity") ? text : text + "+00:00";
        [!csv] return formatTimestamp(toOffset(value).toLocalDateTime());
        """);
    add(
        Instant.class,
        "parseInstant",
        String.class,
        "return toInstant(parseTimestamp(text.replace(\"+00:00\", \"\")).atOffset(ZoneOffset.UTC));\n");
    add(
        Instant.class,
        "toInstant",
        OffsetDateTime.class,
        """
        if (value != null && Math.abs(value.getYear()) == LocalDate.MAX.getYear()) {
          return value.getYear() > 0 ? Instant.MAX : Instant.MIN;
        }
        return value == null ? null : value.toInstant();
        """);
    add(
        OffsetDateTime.class,
        "toOffset",
        Instant.class,
        """
        if (Instant.MAX.equals(value) || Instant.MIN.equals(value)) {
          return Instant.MAX.equals(value) ? OffsetDateTime.MAX : OffsetDateTime.MIN;
        }
        return value == null ? null : value.atOffset(ZoneOffset.UTC);
        """);
  }
}
