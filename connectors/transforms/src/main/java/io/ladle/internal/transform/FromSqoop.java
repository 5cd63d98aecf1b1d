package io.ladle.internal.transform;

import io.ladle.api.convert.SqlMillis;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.transform.Reshaping.Output;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** Turns the times of Sqoop's files back: milliseconds, and instants on some zone's wall clock. */
public final class FromSqoop extends NamedTransform {
  private static final Option<Map<String, String>> COLUMNS =
      Binding.columnMap("An object from each column's name to its date or time type.");

  public FromSqoop() {
    super("from-sqoop", "Reads the dates and times of Sqoop's files", COLUMNS, SqlMillis.ZONE);
  }

  @Override
  public void check(Options options, Problems problems) {
    TypeOverrides.check(COLUMNS, options, problems);
  }

  /** A column of another kind is left as it is, so one job reads Sqoop's files and others alike. */
  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Output> outputs = Reshaping.unchanged(input);
    options
        .get(COLUMNS)
        .forEach(
            (name, spelling) -> {
              String key = COLUMNS.name() + "." + name;
              DataType type = DataType.parse(spelling);
              if (!SqlMillis.isTime(type)) {
                binding.fault(key, "expected a date or time type");
                return;
              }
              binding
                  .column(key, name)
                  .ifPresent(
                      i -> {
                        Column column = input.column(i);
                        if (column.type().equals(DataType.INT64)) {
                          // Digits that the column has no room for are then refused, and not
                          // dropped.
                          DataType exact =
                              type.kind() == DataType.Kind.DATE
                                  ? type
                                  : new DataType(type.kind(), 0, 3);
                          SqlMillis clock = new SqlMillis(options);
                          outputs.set(
                              i,
                              computed(
                                  column, i, exact, millis -> clock.fromMillis(millis, exact)));
                        } else if (column.type().kind() == DataType.Kind.TIMESTAMP
                            && type.kind() == DataType.Kind.INSTANT) {
                          ZoneId zone = ZoneId.of(options.get(SqlMillis.ZONE));
                          long perSecond = column.type().ticksPerSecond();
                          outputs.set(
                              i,
                              computed(
                                  column,
                                  i,
                                  new DataType(type.kind(), 0, column.type().scale()),
                                  ticks ->
                                      Math.abs(ticks) == DataType.INFINITY
                                          ? ticks
                                          : LocalDateTime.ofEpochSecond(
                                                          Math.floorDiv(ticks, perSecond),
                                                          0,
                                                          ZoneOffset.UTC)
                                                      .atZone(zone)
                                                      .toEpochSecond()
                                                  * perSecond
                                              + Math.floorMod(ticks, perSecond)));
                        }
                      });
            });
    return binding.giving(outputs);
  }

  private static Output computed(Column column, int from, DataType type, LongUnaryOperator change) {
    return new Reshaping.Computed(
        column.withType(type),
        Reshaping.unlessNull(
            from,
            (batch, row, out, outRow) ->
                ((LongVector) out).set(outRow, change.applyAsLong(batch.longs(from).get(row)))),
        false);
  }
}
