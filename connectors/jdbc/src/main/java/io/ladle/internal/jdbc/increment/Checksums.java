package io.ladle.internal.jdbc.increment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.dialect.Increments;
import io.ladle.internal.jdbc.split.SqlField;
import java.util.List;
import java.util.Optional;

/**
 * The SQL for a row's cell and checksum. The server works it out for every old row in every run, so
 * it is a few steps of integer arithmetic. Where the dialect has no digests, rows are only counted.
 */
final class Checksums {
  /** Every checksum is below this prime. */
  static final long LIMIT = Integer.MAX_VALUE;

  /** A prime that is no 32-bit integer, since a remainder may take its divisor's type. */
  private static final long FOLD = 2_147_483_659L;

  private final String isNull;
  private final Optional<String> slot;
  private final String checksum;
  private final String basis;

  /** For rows that have a key or, with no fields, are known only by the incremental column. */
  Checksums(Increments sql, List<SqlField> key, Peak cursor) {
    isNull = cursor.isNull();
    List<SqlField> parts = key.isEmpty() ? cursor.fields() : key;
    Optional<String> value = digest(sql, cursor.fields());
    Optional<String> identity = digest(sql, parts);
    slot = identity.map(digest -> "MOD(" + digest + ", " + Band.CELLS + ")");
    // A product, since in a plain sum one row's change could make up for another's.
    checksum =
        identity.isEmpty() || value.isEmpty()
            ? "0"
            : "MOD((%s + 1000000007) * (%s + 715827883), %d)"
                .formatted(identity.get(), value.get(), LIMIT);
    StringBuilder made = new StringBuilder(checksum);
    for (SqlField field : parts) {
      made.append(field.mapping().type());
    }
    cursor.fields().forEach(field -> made.append(field.mapping().type()));
    basis = Hashing.sha256().hashString(made, UTF_8).toString().substring(0, 16);
  }

  private static Optional<String> digest(Increments sql, List<SqlField> fields) {
    return fields.stream()
        .flatMap(part -> digest(sql, part).stream())
        .reduce((some, next) -> "MOD(%s * 48271 + %s, %d)".formatted(some, next, FOLD));
  }

  private static Optional<String> digest(Increments sql, SqlField field) {
    return sql.digest(field.mapping().type(), field.quoted())
        .map(digest -> field.nullable() ? "COALESCE(" + digest + ", 0)" : digest);
  }

  String checksum() {
    return checksum;
  }

  /** What changes when checksums can no longer be compared with earlier ones. */
  String basis() {
    return basis;
  }

  /** The number of a row's cell, counted through all the bands. The first band is the NULLs'. */
  String cell(List<Band> bands, Axis axis) {
    return "CASE WHEN %s THEN 0 ELSE %s END%s"
        .formatted(
            isNull, firstCell(bands, 1, bands.size(), axis), slot.map(" + "::concat).orElse(""));
  }

  private static String firstCell(List<Band> bands, int from, int to, Axis axis) {
    if (to - from <= 1) {
      return String.valueOf(from * Band.CELLS);
    }
    int middle = (from + to) / 2;
    return "CASE WHEN %s THEN %s ELSE %s END"
        .formatted(
            bands.get(middle - 1).next().below(axis),
            firstCell(bands, from, middle, axis),
            firstCell(bands, middle, to, axis));
  }
}
