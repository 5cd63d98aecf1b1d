package io.ladle.internal.jdbc.increment;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.internal.jdbc.split.Field;
import io.ladle.internal.jdbc.split.Selection;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The highest value of an incremental column, before the run takes its snapshot. The run reads up
 * to it, and a transaction that starts later can write nothing lower.
 */
public final class Peak {
  /** No zone's wall clock is further from UTC. */
  static final Duration WIDEST_ZONE = Duration.ofHours(14);

  private final Field field;
  private final Axis axis;
  private final Instant now = Instant.now();
  private @Nullable BigDecimal value;

  /** Reads it. A time that lies in the future everywhere is left for when it has come. */
  public Peak(Selection rows, Field field, Scan scan, PlanContext context) throws SQLException {
    this.field = field;
    DataType type = field.mapping().type();
    if (!Axis.fits(type)) {
      throw context.invalid(
          "incremental.column",
          "\"%s\" is %s; name an integer, decimal, date or timestamp column"
              .formatted(field.name(), type));
    }
    axis = new Axis(field.quoted(), type, rows.dialect().increments());
    Selection due = axis.isTime() ? rows.and(horizon().below(axis)) : rows;
    String highest = field.mapping().select().apply("MAX(" + field.quoted() + ")");
    try {
      scan.run(
          due.aggregate(highest),
          List.of(field),
          batch -> {
            if (!batch.vector(0).isNull(0)) {
              value = axis.parse(TextForm.of(type).print(batch.vector(0), 0));
            }
          });
    } catch (ValueException e) {
      throw new LadleException(
          "column \"%s\": %s; leave such rows out with \"where\""
              .formatted(field.name(), e.getMessage()),
          e);
    }
  }

  /** For a time: where the future starts. */
  Floor horizon() {
    return new Floor(axis.atOrBelow(Axis.seconds(now.plus(WIDEST_ZONE))), false);
  }

  Field field() {
    return field;
  }

  Axis axis() {
    return axis;
  }

  BigDecimal now() {
    return Axis.seconds(now);
  }

  /** The value, unless no row has one. */
  Optional<BigDecimal> value() {
    return Optional.ofNullable(value);
  }
}
