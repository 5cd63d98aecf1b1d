package io.ladle.internal.format.delimited;

import io.ladle.api.LadleException;
import io.ladle.api.data.ColumnNames;
import io.ladle.internal.format.text.FieldParser;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.NumberScanner;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.Syntax;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds a header that stands below a title or notes. A later line is taken for the header only on
 * evidence: it names the job's columns, or it is the first full line, has no figures, and is set
 * off from the lines above or from the figures below. Lines that could be the table's own are never
 * passed over.
 */
final class Titles {
  private static final int MOST_LINES = 40;
  private static final int MOST_BYTES = 64 << 10;

  /** Opens a file's records with a syntax. */
  @FunctionalInterface
  interface Opener {
    Records open(Syntax syntax) throws IOException;
  }

  /**
   * A header that is not the first line.
   *
   * @param above the lines above it
   */
  record Header(int above, Syntax syntax) {}

  /** A record with some text in it, and whether an empty one stands before it. */
  private record Line(int number, List<String> fields, boolean afterGap) {
    List<String> filled() {
      return fields.stream().filter(field -> !field.isEmpty()).toList();
    }
  }

  private Titles() {}

  /**
   * The header, if lines stand above it.
   *
   * @param candidates the syntaxes that the file may have
   * @param known the names that its header is expected to have, or none
   */
  static Optional<Header> find(Opener opener, List<Syntax> candidates, List<String> known)
      throws IOException {
    List<List<Line>> samples = new ArrayList<>();
    for (Syntax syntax : candidates) {
      List<Line> lines = sample(opener, syntax);
      if (lines.isEmpty() || isPlainTable(lines)) {
        return Optional.empty();
      }
      samples.add(lines);
    }
    ColumnNames names = new ColumnNames(known);
    List<Header> named = new ArrayList<>();
    List<Header> shaped = new ArrayList<>();
    for (int i = 0; i < samples.size(); i++) {
      List<Line> lines = samples.get(i);
      List<Long> matches = lines.stream().map(line -> matches(line, names)).toList();
      long most = Collections.max(matches);
      int best = matches.indexOf(most);
      int full = byShape(lines);
      if (most > 0 && best == 0) {
        return Optional.empty();
      } else if (most > 1) {
        named.add(new Header(lines.get(best).number() - 1, candidates.get(i)));
      } else if (full > 0) {
        shaped.add(new Header(lines.get(full).number() - 1, candidates.get(i)));
      }
    }
    List<Header> found = named.isEmpty() ? shaped : named;
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  private static List<Line> sample(Opener opener, Syntax syntax) throws IOException {
    List<Line> lines = new ArrayList<>();
    try (Records records = opener.open(syntax)) {
      boolean gap = false;
      while (lines.size() < MOST_LINES && records.nextOffset() < MOST_BYTES && records.next()) {
        List<String> fields = new ArrayList<>();
        for (int i = 0; i < Math.min(records.fields().count(), Fields.MOST); i++) {
          fields.add(records.text(i).strip());
        }
        boolean empty = Collections.frequency(fields, "") == fields.size();
        if (!empty) {
          lines.add(new Line((int) records.position(), fields, gap));
        }
        gap = empty;
      }
    } catch (LadleException unclosed) {
      // The lines so far may be enough. If it is a fault, the task that meets it reports it.
    }
    return lines;
  }

  private static boolean isPlainTable(List<Line> lines) {
    List<String> first = lines.get(0).fields();
    for (Line line : lines) {
      if (line.fields().size() != first.size()) {
        return false;
      }
    }
    return first.size() > 1 && !first.contains("");
  }

  private static long matches(Line line, ColumnNames names) {
    return line.filled().stream()
        .map(names::indexOf)
        .filter(index -> index != ColumnNames.NONE)
        .distinct()
        .count();
  }

  /** The index of the line that looks like a header, or 0. */
  private static int byShape(List<Line> lines) {
    List<Integer> filled = lines.stream().map(line -> line.filled().size()).toList();
    int most = Collections.max(filled);
    int index = filled.indexOf(most);
    Line header = lines.get(index);
    List<Line> below = lines.subList(index + 1, lines.size());
    // A header that leaves only its first field unnamed is that of a table with row labels.
    boolean labelled = filled.get(0) == most - 1 && lines.get(0).fields().get(0).isEmpty();
    if (most < 2
        || labelled
        || Set.copyOf(header.filled()).size() < most
        || header.filled().stream().anyMatch(NumberScanner::isFigure)
        || below.stream()
            .limit(2)
            .anyMatch(line -> line.fields().size() != header.fields().size())) {
      return 0;
    }
    if (lines.subList(0, index).stream()
        .allMatch(line -> line.fields().get(0).startsWith("#") && line.fields().size() < most)) {
      return index;
    }
    // A row with a note or a stray delimiter is the fullest line too, but amid lines like it.
    int above = Collections.max(filled.subList(0, index));
    if (2 * below.stream().filter(line -> line.filled().size() <= above).count() > below.size()) {
      return 0;
    }
    boolean setOff = header.afterGap() && filled.get(0) == 1;
    boolean headsFigures =
        IntStream.range(0, header.fields().size()).anyMatch(i -> headsFigures(header, below, i));
    return setOff || (2 * above <= most && headsFigures) ? index : 0;
  }

  private static boolean headsFigures(Line header, List<Line> below, int field) {
    List<String> values =
        below.stream()
            .filter(line -> line.fields().size() == header.fields().size())
            .map(line -> line.fields().get(field))
            .filter(value -> !value.isEmpty())
            .toList();
    return !header.fields().get(field).isEmpty()
        && !FieldParser.isNullWord(header.fields().get(field))
        && !values.isEmpty()
        && values.stream().allMatch(NumberScanner::isFigure);
  }
}
