package io.ladle.internal.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.Utf8;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.List;
import java.util.Optional;

/** Hides values behind a text of fixed length, so that not even their length shows. */
public final class Mask extends NamedTransform {
  private static final int STARS = 4;
  private static final int MOST_KEPT = 1000;

  private static final Option<List<String>> COLUMNS = Binding.columnList("The columns to hide.");
  private static final Option<String> REPLACEMENT =
      Option.text(
          "replacement",
          "What stands in for a value. By default it is four stars in a string, and NULL"
              + " in any other type.");
  private static final Option<Integer> KEEP_FIRST =
      Option.integer(
              "keepFirst",
              "How many characters stay visible at the start of a string.",
              0,
              MOST_KEPT)
          .orElse(0);
  private static final Option<Integer> KEEP_LAST =
      Option.integer(
              "keepLast", "How many characters stay visible at the end of a string.", 0, MOST_KEPT)
          .orElse(0);

  public Mask() {
    super("mask", "Hides the values of some columns", COLUMNS, REPLACEMENT, KEEP_FIRST, KEEP_LAST);
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Reshaping.Output> outputs = Reshaping.unchanged(input);
    binding.forEach(
        options.get(COLUMNS),
        (key, i) -> {
          Column column = input.column(i);
          if (column.type().kind() == DataType.Kind.STRING) {
            outputs.set(i, text(column, i, options));
          } else if (options.get(KEEP_FIRST) + options.get(KEEP_LAST) > 0) {
            binding.fault(
                key,
                "\"%s\" is %s, which has no characters to keep; cast it to string first"
                    .formatted(column.name(), column.type()));
          } else {
            try {
              outputs.set(i, other(column, i, options.find(REPLACEMENT)));
            } catch (ValueException e) {
              binding.fault(
                  REPLACEMENT.name(),
                  e.inColumn(column.name()).getMessage() + "; mask it in a transform of its own");
            }
          }
        });
    return binding.step(() -> Reshaping.concealing(input, outputs));
  }

  private static Reshaping.Output other(Column column, int from, Optional<String> replacement) {
    Reshaping.Cell cell =
        replacement
            .map(text -> Reshaping.unlessNull(from, Constant.cell(column.type(), text)))
            .orElse((input, row, out, outRow) -> out.setNull(outRow));
    boolean nullable = column.nullable() || replacement.isEmpty();
    return new Reshaping.Computed(
        new Column(column.name(), column.type(), nullable, null), cell, false);
  }

  private static Reshaping.Output text(Column column, int from, Options options) {
    int first = options.get(KEEP_FIRST);
    int last = options.get(KEEP_LAST);
    int limit = column.type().precision();
    // Fewer stars in a short column, so that the result fits a target of the same type.
    int stars = limit == 0 ? STARS : Math.max(1, Math.min(STARS, limit - first - last));
    String cover = options.find(REPLACEMENT).orElse("*".repeat(stars));
    int longest = first + last + cover.codePointCount(0, cover.length());
    DataType type = limit == 0 ? DataType.STRING : DataType.string(Math.max(limit, longest));
    return new Reshaping.Computed(
        column.withType(type),
        Reshaping.unlessNull(from, covering(from, first, last, cover.getBytes(UTF_8))),
        false);
  }

  private static Reshaping.Cell covering(int from, int first, int last, byte[] cover) {
    return (input, row, out, outRow) -> {
      BytesVector values = input.bytes(from);
      byte[] text = values.buffer();
      int start = values.start(row);
      int end = start + values.length(row);
      int head = start;
      for (int i = 0; i < first && head < end; i++) {
        head = Utf8.next(text, head, end);
      }
      int tail = end;
      for (int i = 0; i < last && tail > head; i++) {
        tail = Utf8.previous(text, tail, head);
      }
      if (head == tail) {
        // The kept characters would be the whole value.
        head = start;
        tail = end;
      }
      BytesVector result = (BytesVector) out;
      int at = result.allocate(outRow, head - start + cover.length + end - tail);
      System.arraycopy(text, start, result.buffer(), at, head - start);
      at += head - start;
      System.arraycopy(cover, 0, result.buffer(), at, cover.length);
      System.arraycopy(text, tail, result.buffer(), at + cover.length, end - tail);
    };
  }
}
