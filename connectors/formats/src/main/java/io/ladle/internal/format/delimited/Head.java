package io.ladle.internal.format.delimited;

import com.google.common.base.Utf8;
import io.ladle.api.LadleException;
import io.ladle.api.format.LineException;
import io.ladle.internal.format.text.FieldParser;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The start of a delimited file.
 *
 * @param records its records, just before the first of data
 * @param syntax its syntax, with the delimiter
 * @param names the names in its header, where an unnamed field is nothing; none if it has no header
 */
record Head(Records records, Syntax syntax, List<Optional<String>> names) {
  /** What to do if the first line is not what it was taken for. */
  static final String ADVICE =
      "set \"skipLines\" if a title or notes stand above the header, \"delimiter\" if the fields"
          + " are parted otherwise, or \"header\" to false if there is none";

  private static final String DELIMITERS = ",;\t|";
  private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=([\\x01-\\x7f])\"?");
  private static final int SAMPLE = 20;
  static final String ROW_LABELS = "Unnamed: 0";

  /**
   * Reads up to the data. The caller closes the records.
   *
   * @param width the number of fields in a file with no header, or 0 if that is not known
   * @param expected the names that the header may have, if a title may stand above it
   */
  static Head read(
      TextFile file,
      DelimitedLayout layout,
      int width,
      Optional<List<String>> expected,
      long maxValueSize)
      throws IOException {
    Syntax syntax = layout.syntax();
    int skipped = layout.skipLines();
    if (layout.header()) {
      try (Records lines = open(file, syntax, skipped, maxValueSize)) {
        lines.use(Syntax.LINES);
        Matcher hint = EXCEL_HINT.matcher(nextFilled(lines) ? lines.content() : "");
        if (hint.matches()) {
          skipped = (int) lines.position();
          boolean unset = syntax.delimiter() == Syntax.NONE;
          syntax = unset ? syntax.withDelimiter(hint.group(1).charAt(0)) : syntax;
        }
      }
    }
    if (expected.isPresent()) {
      int above = skipped;
      Optional<Titles.Header> header =
          Titles.find(
              candidate -> open(file, candidate, above, maxValueSize),
              candidates(syntax),
              expected.get());
      skipped = header.map(Titles.Header::above).orElse(skipped);
      syntax = header.map(Titles.Header::syntax).orElse(syntax);
    }
    if (syntax.delimiter() == Syntax.NONE) {
      syntax = findDelimiter(file, syntax, skipped, layout.header() ? 0 : width, maxValueSize);
    }
    if (layout.header() && isPadded(file, syntax, skipped, maxValueSize)) {
      syntax = syntax.withPadding();
    }
    Records records = open(file, syntax, skipped, maxValueSize);
    try {
      boolean named = layout.header() && nextFilled(records);
      return new Head(records, syntax, named ? names(records) : List.of());
    } catch (IOException | RuntimeException e) {
      records.close();
      throw e;
    }
  }

  private static List<Syntax> candidates(Syntax syntax) {
    return syntax.delimiter() == Syntax.NONE
        ? DELIMITERS.chars().mapToObj(syntax::withDelimiter).toList()
        : List.of(syntax);
  }

  private static Records open(TextFile file, Syntax syntax, int skipped, long maxValueSize)
      throws IOException {
    Syntax lines = new Syntax(Syntax.NONE, Syntax.NONE, Syntax.NONE, syntax.terminator(), false);
    Records records = new Records(file, 0, lines, maxValueSize);
    try {
      int left = skipped;
      while (left > 0 && records.next()) {
        left--;
      }
    } catch (IOException | RuntimeException e) {
      records.close();
      throw e;
    }
    records.use(syntax);
    return records;
  }

  /** Moves to the next record that is not blank, if there is one. */
  static boolean nextFilled(Records records) throws IOException {
    while (records.next()) {
      if (!records.isBlank()) {
        return true;
      }
    }
    return false;
  }

  /** The one common delimiter that parts the first record, or that parts the next ones alike. */
  private static Syntax findDelimiter(
      TextFile file, Syntax syntax, int skipped, int width, long maxValueSize) throws IOException {
    List<Syntax> parting = new ArrayList<>();
    for (Syntax candidate : candidates(syntax)) {
      try (Records records = open(file, candidate, skipped, maxValueSize)) {
        int count = nextFilled(records) && records.strayField() < 0 ? records.fields().count() : 0;
        if (width > 0 ? count == width : count > 1) {
          parting.add(candidate);
        }
      }
    }
    if (parting.isEmpty() && width == 0) {
      refuseTitle(file, syntax, skipped, maxValueSize);
    }
    if (parting.size() <= 1 || width == 1) {
      return parting.isEmpty() || width == 1 ? syntax.withDelimiter(',') : parting.get(0);
    }
    List<Syntax> even = new ArrayList<>();
    for (Syntax candidate : parting) {
      if (Set.copyOf(widths(file, candidate, skipped, maxValueSize)).size() == 1) {
        even.add(candidate);
      }
    }
    if (even.size() != 1) {
      throw new LadleException(
          "its fields could be parted by %s or by %s; set \"delimiter\""
              .formatted(shown(parting.get(0)), shown(parting.get(1))));
    }
    return even.get(0);
  }

  private static String shown(Syntax syntax) {
    return syntax.delimiter() == '\t' ? "tabs" : "\"" + (char) syntax.delimiter() + "\"";
  }

  /** Refuses lone fields above a table, which would pass for a file of one column. */
  private static void refuseTitle(TextFile file, Syntax syntax, int skipped, long maxValueSize)
      throws IOException {
    for (Syntax candidate : candidates(syntax)) {
      List<Integer> below =
          widths(file, candidate, skipped, maxValueSize).stream()
              .dropWhile(width -> width == 1)
              .toList();
      if (below.size() > 1 && below.get(0) > 1 && Set.copyOf(below).size() == 1) {
        throw new LadleException(
            "its first line has one field, and later ones have %d, parted by %s; set \"skipLines\" if a title or notes stand above the header, or \"delimiter\" to a character that it lacks if it has one column"
                .formatted(below.get(0), shown(candidate)));
      }
    }
  }

  /** The number of fields in each of the first records, up to one that is malformed. */
  private static List<Integer> widths(TextFile file, Syntax syntax, int skipped, long maxValueSize)
      throws IOException {
    List<Integer> widths = new ArrayList<>();
    try (Records records = open(file, syntax, skipped, maxValueSize)) {
      while (widths.size() < SAMPLE && !widths.contains(-1) && nextFilled(records)) {
        widths.add(records.strayField() < 0 ? records.fields().count() : -1);
      }
    } catch (LadleException unclosed) {
      // Another delimiter may read it. If not, the task that meets the fault reports it.
      widths.add(-1);
    }
    return widths;
  }

  /** Whether the header has a space after every delimiter, as its rows then have. */
  private static boolean isPadded(TextFile file, Syntax syntax, int skipped, long maxValueSize)
      throws IOException {
    try (Records records = open(file, syntax, skipped, maxValueSize)) {
      Fields fields = records.fields();
      return nextFilled(records)
          && fields.count() > 1
          && IntStream.range(1, Math.min(fields.count(), Fields.MOST))
              .allMatch(i -> !fields.isQuoted(i) && records.text(i).startsWith(" "));
    }
  }

  private static List<Optional<String>> names(Records header) {
    Fields fields = header.fields();
    String where = "line " + header.position() + ": the header ";
    if (fields.count() > Fields.MOST) {
      throw new LineException(where + "has more than " + Fields.MOST + " columns");
    }
    int from = fields.start(0);
    if (!Utf8.isWellFormed(header.buffer(), from, fields.end(fields.count() - 1) - from)
        || header.content().indexOf(0) >= 0) {
      throw new LineException(where + "is not text in UTF-8; " + FieldParser.SET_ENCODING);
    }
    if (header.strayField() >= 0) {
      throw new LineException(where + "has text after a closing quote; " + ADVICE);
    }
    List<Optional<String>> names = new ArrayList<>();
    for (int i = 0; i < fields.count(); i++) {
      String name = fields.isQuoted(i) ? header.text(i) : header.text(i).strip();
      names.add(Optional.of(name).filter(text -> !text.isEmpty()));
    }
    if (names.size() > 1 && names.get(0).isEmpty() && names.get(1).isPresent()) {
      // Row labels, under the name that pandas would give them.
      String label = ROW_LABELS;
      for (int n = 1; names.contains(Optional.of(label)); n++) {
        label = ROW_LABELS + "." + n;
      }
      names.set(0, Optional.of(label));
    }
    return names;
  }

  /** This head, without the apostrophes that keep a spreadsheet from running its names. */
  Head unguarded() {
    return new Head(
        records, syntax, names.stream().map(name -> name.map(Formulas::unguard)).toList());
  }
}
