package io.ladle.internal.transform;

import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Suggestions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds columns after the others. A value's type is the one that it has in JSON, unless one is
 * given.
 */
public final class Constant extends NamedTransform {
  private static final Option<Map<String, String>> COLUMNS =
      Binding.columnMap("An object from each new column's name to its value.");
  private static final Option<Map<String, String>> TYPES =
      Option.textMap(
          "types",
          "The types of some of the new columns. Any other is a string, int64, decimal or"
              + " boolean, as its JSON value is.");

  public Constant() {
    super("constant", "Adds columns that have one value in every row", COLUMNS, TYPES);
  }

  @Override
  public void check(Options options, Problems problems) {
    TypeOverrides.check(TYPES, options, problems);
    Set<String> added = options.get(COLUMNS).keySet();
    for (String name : options.get(TYPES).keySet()) {
      if (!added.contains(name)) {
        problems.add(
            TYPES.name() + "." + name,
            "\"columns\" has no value for it; " + Suggestions.advice(name, added, "new columns"));
      }
    }
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Reshaping.Output> outputs = Reshaping.unchanged(input);
    Map<?, ?> written = (Map<?, ?>) Objects.requireNonNull(options.asMap().get(COLUMNS.name()));
    options
        .get(COLUMNS)
        .forEach(
            (name, text) -> {
              String key = COLUMNS.name() + "." + name;
              if (name.isBlank()) {
                binding.fault(key, "the column's name is empty");
              } else if (input.names().contains(name)) {
                binding.fault(
                    key, "there is such a column already; drop it first, or choose another name");
              }
              String spelling = options.get(TYPES).get(name);
              DataType type =
                  spelling == null ? typeOf(written.get(name)) : DataType.parse(spelling);
              try {
                outputs.add(
                    new Reshaping.Computed(
                        new Column(name, type, false, null), cell(type, text), false));
              } catch (ValueException e) {
                binding.fault(key, String.valueOf(e.getMessage()));
              }
            });
    return binding.giving(outputs);
  }

  private static DataType typeOf(@Nullable Object plain) {
    if (!(plain instanceof Number)) {
      return plain instanceof Boolean ? DataType.BOOLEAN : DataType.STRING;
    }
    BigDecimal number = new BigDecimal(plain.toString());
    long digits = (long) number.precision() - number.scale();
    if (digits > DataType.MAX_DECIMAL_DIGITS || number.scale() > DataType.MAX_DECIMAL_DIGITS) {
      return DataType.NUMERIC;
    }
    return number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE
        ? DataType.INT64
        : DataType.decimal(number.precision(), number.scale());
  }

  /**
   * The cell that gives one value.
   *
   * @throws ValueException if the text is no value of the type
   */
  static Reshaping.Cell cell(DataType type, String text) {
    ColumnVector value = new Batch(Schema.of(new Column("value", type))).vector(0);
    TextForm.of(type).parse(text, value, 0);
    return (input, row, out, outRow) -> out.copy(outRow, value, 0);
  }
}
