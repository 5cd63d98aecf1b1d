package io.ladle.internal.transform;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Risk;
import io.ladle.api.convert.SqlMillis;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.transform.Reshaping.Output;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Gives columns the types that Sqoop's files have, and stops at a value that would lose by it. */
public final class ToSqoop extends NamedTransform {
  private enum Files {
    TEXT,
    AVRO,
    SEQUENCEFILE
  }

  private static final Option<Files> FOR =
      Option.choice(
              "for", "The kind of Sqoop's files to match. For Parquet, choose avro.", Files.class)
          .required();
  private static final Option<Boolean> DECIMALS =
      Option.flag("decimals", "Whether decimals stay decimals in Avro, and do not become strings.")
          .orElse(false);

  private static final Option<List<String>> BOOLEANS =
      Option.textList(
              "booleanColumns",
              "The int8 columns that become booleans, as Sqoop makes of MySQL's TINYINT(1).")
          .orElse(List.of());

  public ToSqoop() {
    super(
        "to-sqoop",
        "Gives columns the types of Sqoop's files",
        FOR,
        SqlMillis.ZONE,
        DECIMALS,
        BOOLEANS);
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    List<Output> outputs = Reshaping.unchanged(input);
    long[] inexact = new long[input.size()];
    for (int i = 0; i < input.size(); i++) {
      if (options.get(BOOLEANS).contains(input.column(i).name())
          && input.column(i).type().kind() == DataType.Kind.INT8) {
        outputs.set(i, asBoolean(input.column(i), i, inexact));
      } else if (options.get(FOR) == Files.AVRO) {
        outputs.set(i, forAvro(input.column(i), i, options, inexact));
      } else if (options.get(FOR) == Files.TEXT
          && input.column(i).type().kind() == DataType.Kind.INSTANT) {
        outputs.set(
            i,
            onWallClock(
                input.column(i), i, ZoneId.of(options.get(SqlMillis.ZONE)).getRules(), inexact));
      }
    }
    return Optional.of(
        new CountingStep(
            new Reshaping(input, outputs)
                .dependingOn(options.get(FOR) == Files.AVRO ? input.columns() : List.of()),
            inexact,
            (column, count, context) -> {
              if (!context.allows(Risk.AMBIGUOUS_TEXT)) {
                throw loss(input.column(input.names().indexOf(column)), options);
              }
              context.warn(
                  "values of \"" + column + "\" that Sqoop's type truncates or leaves ambiguous",
                  count);
            }));
  }

  private static LadleException loss(Column column, Options options) {
    if (column.type().kind() == DataType.Kind.INT8) {
      return new LadleException(
          "column \"%1$s\": a number other than 0 and 1 would become true; take the column out of \"booleanColumns\" (in a Sqoop line, add --map-column-java %1$s=Integer), or to write it all the same, %2$s"
              .formatted(column.name(), Risk.AMBIGUOUS_TEXT.consent()));
    }
    return options.get(FOR) == Files.TEXT
        ? repeatedHour(column.name(), options)
        : new SqlMillis(options).inexact(column.name());
  }

  private static LadleException repeatedHour(String column, Options options) {
    return new LadleException(
        "column \"%s\": a time lies in an hour that %s goes through twice, and Sqoop's text has no offsets, so it would be read back an hour early; write UTC (\"zone\": \"UTC\", or TZ=UTC before a Sqoop line) or Avro or Parquet, or to write it all the same, %s"
            .formatted(column, options.get(SqlMillis.ZONE), Risk.AMBIGUOUS_TEXT.consent()));
  }

  private static Output asBoolean(Column column, int from, long[] inexact) {
    return computed(
        column,
        DataType.BOOLEAN,
        from,
        (batch, row, out, outRow) -> {
          long value = batch.longs(from).get(row);
          inexact[from] += value == 0 || value == 1 ? 0 : 1;
          ((LongVector) out).set(outRow, value == 0 ? 0 : 1);
        });
  }

  private static Output forAvro(Column column, int from, Options options, long[] inexact) {
    DataType type = column.type();
    if (SqlMillis.isTime(type)) {
      SqlMillis clock = new SqlMillis(options);
      return computed(
          column,
          DataType.INT64,
          from,
          (batch, row, out, outRow) -> {
            long value = batch.longs(from).get(row);
            long millis = clock.toMillis(value, type);
            inexact[from] += clock.fromMillis(millis, type) == value ? 0 : 1;
            ((LongVector) out).set(outRow, millis);
          });
    }
    DataType stored =
        switch (type.kind()) {
          case INT8, INT16 -> DataType.INT32;
          case DECIMAL -> options.get(DECIMALS) ? type : DataType.STRING;
          case NUMERIC, UUID, JSON, LIST, MAP, STRUCT, BITS, STRING -> DataType.STRING;
          default -> type;
        };
    if (stored.equals(DataType.STRING)
        && (type.kind() == DataType.Kind.DECIMAL || type.kind() == DataType.Kind.UUID)) {
      TextForm form = TextForm.of(type);
      byte[] text = new byte[2 * DataType.MAX_DECIMAL_DIGITS];
      return computed(
          column,
          stored,
          from,
          (batch, row, out, outRow) ->
              ((BytesVector) out)
                  .set(outRow, text, 0, form.print(batch.vector(from), row, text, 0)));
    }
    return new Reshaping.Copied(new Column(column.name(), stored), from);
  }

  /** Sqoop's text has no offsets, so a zone's second time through an hour reads as its first. */
  private static Output onWallClock(Column column, int from, ZoneRules zone, long[] inexact) {
    long perSecond = column.type().ticksPerSecond();
    return computed(
        column,
        DataType.timestamp(column.type().scale()),
        from,
        (batch, row, out, outRow) -> {
          long ticks = batch.longs(from).get(row);
          if (Math.abs(ticks) != DataType.INFINITY) {
            Instant instant = Instant.ofEpochSecond(Math.floorDiv(ticks, perSecond));
            ZoneOffset offset = zone.getOffset(instant);
            inexact[from] +=
                zone.getValidOffsets(LocalDateTime.ofInstant(instant, offset)).indexOf(offset);
            ticks += offset.getTotalSeconds() * perSecond;
          }
          ((LongVector) out).set(outRow, ticks);
        });
  }

  private static Output computed(Column column, DataType type, int from, Reshaping.Cell cell) {
    return new Reshaping.Computed(
        new Column(column.name(), type), Reshaping.unlessNull(from, cell), true);
  }
}
