package io.ladle.internal.jdbc.increment;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SqlField;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The highest value of a cursor, before the run takes its snapshot. The run reads up to it, and a
 * transaction that starts later can write nothing lower.
 */
public final class Peak {
  /** No zone's wall clock is further from UTC. */
  private static final Duration WIDEST_ZONE = Duration.ofHours(14);

  private final List<SqlField> fields;
  private final Axis axis;
  private final Instant now = Instant.now();
  private final Optional<BigDecimal> value;

  /**
   * Reads it. A time that lies in the future everywhere does not count.
   *
   * @param sortedByPrefix holds of the columns of text that the database sorts by a prefix
   * @param failure words the error of a later comparison of text
   */
  public Peak(
      Selection rows,
      List<SqlField> fields,
      Predicate<SqlField> sortedByPrefix,
      Scan scan,
      Function<SQLException, IOException> failure,
      PlanContext context)
      throws SQLException {
    this.fields = fields;
    for (SqlField field : fields) {
      DataType type = field.mapping().type();
      if (NumberAxis.fits(type) || RankAxis.isText(field)) {
        continue;
      }
      if (type.kind() != DataType.Kind.STRING || !sortedByPrefix.test(field)) {
        throw context.invalid(
            "incremental.column",
            "\"%s\" is %s; name an integer, decimal, date or timestamp column, or one of text"
                .formatted(
                    field.name(),
                    type.kind() == DataType.Kind.STRING
                        ? "text that the database does not sort as it compares it"
                        : type));
      }
      if (scan.count(rows.and(field.key() + " <> " + field.quoted())) > 0) {
        throw context.invalid(
            "incremental.column",
            "\"%s\" has values that are too long for the database to sort; name another column, or shorten it in a \"query\""
                .formatted(field.name()));
      }
    }
    axis =
        fields.size() == 1 && NumberAxis.fits(fields.get(0).mapping().type())
            ? NumberAxis.of(fields.get(0), rows)
            : new RankAxis(rows, fields, scan, failure);
    value = extreme(true, axis.isTime() ? rows.and(horizon().below(axis)) : rows, scan);
  }

  /** The lowest value. Times before 1970 are passed over, as most stand for none. */
  Optional<BigDecimal> lowest(Selection rows, Scan scan) throws SQLException {
    return extreme(
        false,
        axis.isTime()
            ? rows.and(
                new Floor(axis.atOrBelow(BigDecimal.ZERO), false).above(axis)
                    + " AND "
                    + horizon().below(axis))
            : rows,
        scan);
  }

  private Optional<BigDecimal> extreme(boolean highest, Selection rows, Scan scan)
      throws SQLException {
    List<BigDecimal> found = new ArrayList<>();
    try {
      if (axis instanceof RankAxis ranks) {
        return ranks.nth(rows, highest, 0);
      }
      SqlField field = fields.get(0);
      String function = highest ? "MAX" : "MIN";
      scan.run(
          rows.aggregate(field.mapping().select().apply(function + "(" + field.quoted() + ")")),
          List.of(field),
          batch -> {
            if (batch.size() > 0 && !batch.vector(0).isNull(0)) {
              found.add(axis.first().orElseThrow().read(batch.vector(0), 0));
            }
          });
    } catch (ValueException e) {
      throw new LadleException(
          "column \"%s\": %s; leave such rows out with \"where\"".formatted(name(), e.getMessage()),
          e);
    }
    return found.stream().findFirst();
  }

  /** For a time: where the future starts. */
  Floor horizon() {
    return new Floor(axis.atOrBelow(NumberAxis.seconds(now.plus(WIDEST_ZONE))), false);
  }

  List<SqlField> fields() {
    return fields;
  }

  List<String> names() {
    return fields.stream().map(SqlField::name).toList();
  }

  /** The cursor, as a position and a message call it. */
  String name() {
    return String.join(", ", names());
  }

  boolean isNullable() {
    return fields.stream().anyMatch(SqlField::nullable);
  }

  /** The condition for the rows that have no value, as some column of theirs is NULL. */
  String isNull() {
    return fields.stream()
        .map(field -> field.syntax().isNull(field.quoted()))
        .collect(Collectors.joining(" OR "));
  }

  Axis axis() {
    return axis;
  }

  BigDecimal now() {
    return NumberAxis.seconds(now);
  }

  /** The time in this machine's zone: a guess at the clock that fills a column with no zone. */
  BigDecimal wallClock() {
    return NumberAxis.seconds(
        now.atZone(ZoneId.systemDefault()).toLocalDateTime().toInstant(ZoneOffset.UTC));
  }

  /** The value, unless no row has one. */
  Optional<BigDecimal> value() {
    return value;
  }
}
