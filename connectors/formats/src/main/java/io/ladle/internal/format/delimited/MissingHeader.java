package io.ladle.internal.format.delimited;

import io.ladle.internal.format.text.FieldParser;
import io.ladle.internal.format.text.NumberScanner;
import io.ladle.internal.format.text.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Notices a first line that is a row like the others. Where nothing names a file's columns, that
 * row would be lost as their names. Years or dates above numbers are a pivot table's names.
 */
final class MissingHeader {
  private static final int SAMPLE = 20;
  private static final String YEAR = "(19|20)[0-9]{2}";

  private MissingHeader() {}

  /** Whether some name is a figure like those below it, and no word stands above figures. */
  static boolean isLikely(Head head) throws IOException {
    List<String> names = head.names().stream().map(name -> name.orElse("")).toList();
    if (names.stream().noneMatch(NumberScanner::isFigure) || isNumbering(names)) {
      return false;
    }
    List<List<String>> rows = sample(head.records(), names.size());
    boolean alike = false;
    for (int i = 0; i < names.size(); i++) {
      int field = i;
      String name = names.get(field);
      List<String> values =
          rows.stream().map(row -> row.get(field)).filter(MissingHeader::isValue).toList();
      if (NumberScanner.isFigure(name)) {
        alike |= isLike(name, values);
      } else if (isValue(name)
          && !values.isEmpty()
          && values.stream().allMatch(NumberScanner::isFigure)) {
        return false;
      }
    }
    return alike;
  }

  /** pandas calls a frame's unnamed columns 0, 1 and so on, after its index if it saves that. */
  private static boolean isNumbering(List<String> names) {
    int first = names.get(0).startsWith(Head.ROW_LABELS) ? 1 : 0;
    return names.size() > 1
        && IntStream.range(first, names.size())
            .allMatch(i -> names.get(i).equals(String.valueOf(i - first)));
  }

  private static List<List<String>> sample(Records records, int width) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    for (int i = 0; i < SAMPLE && Head.nextFilled(records); i++) {
      if (records.fields().count() == width) {
        rows.add(IntStream.range(0, width).mapToObj(field -> start(records.text(field))).toList());
      }
    }
    return rows;
  }

  /** No figure is long, so a sample need not hold whole values. */
  private static String start(String text) {
    return text.substring(0, Math.min(text.length(), 64)).strip();
  }

  private static boolean isValue(String text) {
    return !text.isEmpty() && !text.startsWith(Head.ROW_LABELS) && !FieldParser.isNullWord(text);
  }

  private static boolean isLike(String name, List<String> values) {
    if (name.matches(YEAR)) {
      return 2 * values.stream().filter(value -> value.matches(YEAR)).count() > values.size();
    }
    return values.stream().map(MissingHeader::shape).anyMatch(shape(start(name))::equals);
  }

  /** What is left of a figure without its own digits and letters. All numbers have one shape. */
  private static String shape(String text) {
    return NumberScanner.isNumber(text)
        ? "9"
        : text.replaceAll("[0-9]+", "9").replaceAll("\\p{L}+", "a");
  }
}
