package io.ladle.dialect.generic;

import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** Asks a database how many digits of a second a type keeps, which few drivers report. */
record TimeProbe(Connection connection, SqlTraits traits) {

  static String withDigits(String sqlType, int digits) {
    return sqlType.replaceFirst("^\\w+", "$0(" + digits + ")");
  }

  /** Whether the driver reports a type's digits, so that it means it where it reports none. */
  boolean tellsDigits(String sqlType, DataType.Kind kind) {
    String sql =
        select(withDigits(sqlType, 3), new DataType(kind, 0, 9), LocalDate.EPOCH.atStartOfDay());
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      return row.getMetaData().getScale(1) == 3;
    } catch (SQLException refused) {
      return false;
    }
  }

  private String select(String sqlType, DataType type, LocalDateTime time) {
    return "SELECT CAST(%s AS %s) AS n%s"
        .formatted(TimeColumn.literal(type, time), sqlType, traits.oneRow().orElse(""));
  }

  /** The number of digits, or -1 if the database lacks the type or does not tell. */
  int digitsKept(String sqlType, DataType.Kind kind) {
    for (int nanos : List.of(111_111_111, 111_111_000, 111_100_000, 111_000_000, 0)) {
      Optional<Integer> kept = cast(sqlType, new DataType(kind, 0, 9), nanos);
      if (kept.isPresent()) {
        String digits = String.valueOf(kept.get());
        return digits.length() - digits.replaceFirst("^1+", "").length();
      }
    }
    return -1;
  }

  private Optional<Integer> cast(String sqlType, DataType type, int nanos) {
    if (traits.oneRow().isEmpty()) {
      return Optional.empty();
    }
    LocalDateTime time = LocalDate.EPOCH.atTime(4, 5, 6, nanos);
    String sql = select(sqlType, type, time);
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      return Optional.ofNullable(row.next() ? new TimeColumn(type).get(row, 1) : null)
          .filter(kept -> kept.withNano(0).equals(time.withNano(0)))
          .map(LocalDateTime::getNano);
    } catch (SQLException | DateTimeException | ValueException refused) {
      return Optional.empty();
    }
  }
}
