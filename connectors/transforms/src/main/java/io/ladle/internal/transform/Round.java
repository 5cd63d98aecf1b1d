package io.ladle.internal.transform;

import com.google.common.math.LongMath;
import io.ladle.api.convert.SqlMillis;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.transform.Reshaping.Output;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Gives numbers and times a type with fewer digits. A half goes away from zero, as in SQL. */
public final class Round extends NamedTransform {
  private static final String NAME = "round";
  private static final int MICROS = 6;
  private static final Option<Map<String, String>> COLUMNS =
      Binding.columnMap("An object from each column's name to the type that it is rounded to.");
  private static final Option<Boolean> COUNT =
      Option.flag("count", "Whether a warning counts the values that change.").orElse(false);
  private static final Option<Boolean> CUT_TIMES =
      Option.flag("cutTimes", "Whether a time's extra digits are cut off, and not rounded.")
          .orElse(false);

  public Round() {
    super(NAME, "Rounds numbers and times to a type's digits", COLUMNS, COUNT, CUT_TIMES);
  }

  @Override
  public void check(Options options, Problems problems) {
    TypeOverrides.check(COLUMNS, options, problems);
  }

  /** A column to round is read with all its digits. */
  @Override
  public DataType inputType(Options options, Column wanted) {
    DataType type = wanted.type();
    if (options.get(COLUMNS).keySet().stream()
        .noneMatch(name -> ColumnNames.alike(name, wanted.name()))) {
      return type;
    }
    if (hasSeconds(type)) {
      return new DataType(type.kind(), 0, Math.max(MICROS, type.scale()));
    }
    return type.kind() == Kind.FLOAT32
        ? DataType.FLOAT64
        : type.isNumber() ? DataType.NUMERIC : type;
  }

  private static boolean hasSeconds(DataType type) {
    return SqlMillis.isTime(type) && type.kind() != Kind.DATE;
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Output> outputs = Reshaping.unchanged(input);
    long[] changed = new long[input.size()];
    for (Map.Entry<String, String> entry : options.get(COLUMNS).entrySet()) {
      String key = COLUMNS.name() + "." + entry.getKey();
      DataType type = DataType.parse(entry.getValue());
      OptionalInt found = binding.column(key, entry.getKey());
      if (found.isEmpty()) {
        continue;
      }
      int i = found.getAsInt();
      DataType was = input.column(i).type();
      if (type.isNumber() && (was.isNumber() || was.kind() == Kind.STRING)) {
        outputs.set(i, computed(input.column(i), i, type, new Numbers(i, was, type, changed)));
      } else if (!hasSeconds(type) || !hasSeconds(was)) {
        binding.fault(
            key, "a column of type " + was + " cannot be rounded to " + type + "; cast it first");
      } else if (was.scale() > type.scale()) {
        DataType coarser = new DataType(was.kind(), 0, type.scale());
        outputs.set(
            i,
            computed(
                input.column(i),
                i,
                coarser,
                times(i, was, coarser, options.get(CUT_TIMES), changed)));
      }
    }
    return binding.step(
        () ->
            options.get(COUNT)
                ? new CountingStep(
                    new Reshaping(input, outputs),
                    changed,
                    (column, count, context) ->
                        context.warn(
                            "values of \"" + column + "\" that were rounded to the column's digits",
                            count))
                : new Reshaping(input, outputs));
  }

  private static Output computed(Column column, int from, DataType type, Reshaping.Cell cell) {
    return new Reshaping.Computed(column.withType(type), Reshaping.unlessNull(from, cell), false);
  }

  private static Reshaping.Cell times(
      int from, DataType was, DataType type, boolean cuts, long[] changed) {
    long unit = was.ticksPerSecond() / LongMath.pow(10, type.scale());
    long half = cuts ? 0 : unit / 2;
    long shrink = was.ticksPerSecond() / type.ticksPerSecond();
    return (batch, row, out, outRow) -> {
      long ticks = batch.longs(from).get(row);
      if (Math.abs(ticks) != DataType.INFINITY) {
        // A point in time has no sign: its fraction always counts forwards.
        long sign = was.kind() == Kind.DURATION && ticks < 0 ? -1 : 1;
        changed[from] += ticks % unit == 0 ? 0 : 1;
        ticks = sign * Math.floorDiv(sign * ticks + half, unit) * (unit / shrink);
      }
      ((LongVector) out).set(outRow, ticks);
    };
  }

  /** Rounds by way of the text, so that a float counts by the digits that it shows. */
  private static final class Numbers implements Reshaping.Cell {
    /** Beyond this, an exponent alone would take long to round. The type then refuses the value. */
    private static final int GREATEST_SCALE = 20_000;

    private final int from;
    private final DataType type;
    private final TextForm printer;
    private final TextForm parser;
    private final long[] changed;
    private byte[] text = new byte[0];

    Numbers(int from, DataType was, DataType type, long[] changed) {
      this.from = from;
      this.type = type;
      this.changed = changed;
      printer = TextForm.of(was);
      parser = TextForm.of(type);
    }

    @Override
    public void set(Batch input, int row, ColumnVector out, int outRow) {
      int room = printer.maxLength(input.vector(from), row);
      if (text.length < room) {
        text = new byte[room];
      }
      int length = printer.print(input.vector(from), row, text, 0);
      if (type.isDouble()) {
        setFloat(length, (DoubleVector) out, outRow);
        return;
      }
      BigDecimal value = mayBeFiner(length) ? number(length) : null;
      if (value == null || value.scale() <= type.scale() || value.scale() > GREATEST_SCALE) {
        parser.parse(text, 0, length, out, outRow);
        return;
      }
      BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
      parser.parse(rounded.toPlainString(), out, outRow);
      changed[from] += rounded.compareTo(value) == 0 ? 0 : 1;
    }

    private void setFloat(int length, DoubleVector out, int outRow) {
      try {
        parser.parse(text, 0, length, out, outRow);
      } catch (ValueException inexact) {
        BigDecimal value = number(length);
        double nearest =
            value == null
                ? Double.NaN
                : type.kind() == Kind.FLOAT32 ? value.floatValue() : value.doubleValue();
        if (!Double.isFinite(nearest)) {
          throw inexact;
        }
        out.set(outRow, nearest);
        changed[from]++;
      }
    }

    private boolean mayBeFiner(int length) {
      if (type.equals(DataType.NUMERIC)) {
        return false;
      }
      for (int at = 0; at < length; at++) {
        if (text[at] == 'e'
            || text[at] == 'E'
            || (text[at] == '.' && length - at - 1 > type.scale())) {
          return true;
        }
      }
      return false;
    }

    private @Nullable BigDecimal number(int length) {
      try {
        return length > GREATEST_SCALE
            ? null
            : new BigDecimal(new String(text, 0, length, StandardCharsets.US_ASCII).strip());
      } catch (NumberFormatException e) {
        return null;
      }
    }
  }
}
