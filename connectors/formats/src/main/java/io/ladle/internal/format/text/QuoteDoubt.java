package io.ladle.internal.format.text;

import io.ladle.api.format.LineException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the quotes of a file with tabs are data. Most such files have no quoting at all,
 * and some have CSV's. They are data if a field starts with one that encloses nothing, and each
 * line has the header's fields. It is asked only once a reader meets a quote, and answers every
 * reader alike.
 */
public final class QuoteDoubt {
  /** Quotes that enclose nothing are looked for this far before any field is taken as enclosed. */
  private static final int WINDOW = 1 << 20;

  private final Records.Opener opener;
  private final Syntax bare;
  private final int width;
  private @Nullable Boolean byStart;
  private @Nullable Boolean byWhole;

  public QuoteDoubt(Records.Opener opener, Syntax quoted, int width) {
    this.opener = opener;
    this.width = width;
    bare = new Syntax(quoted.delimiter(), Syntax.NONE, Syntax.NONE, Syntax.NONE, quoted.padded());
  }

  /** The file's syntax if its quotes are data. */
  Syntax bare() {
    return bare;
  }

  int width() {
    return width;
  }

  /** Whether it is certain that its quotes enclose fields. */
  boolean isOver() {
    return Boolean.FALSE.equals(byWhole);
  }

  /**
   * Whether its quotes are data.
   *
   * @param odd false if the reader's record is one line of whole fields. Past the window, any
   *     enclosed field in it shows by itself that they are not
   */
  boolean isBare(boolean odd) throws IOException {
    if (odd) {
      byWhole = byWhole != null ? byWhole : survey(true);
      return byWhole;
    }
    byStart = byStart != null ? byStart : survey(false);
    return byStart;
  }

  private boolean survey(boolean whole) throws IOException {
    Tally tally = new Tally();
    boolean pastWindow = false;
    try (Records lines = opener.open()) {
      lines.use(bare);
      while (lines.next()) {
        // The line after an open quote may yet show that it is part of a value.
        if (!pastWindow && lines.offset() >= WINDOW && lines.position() > tally.firstLoose + 1) {
          if (tally.loose > 0 || !whole) {
            break;
          }
          pastWindow = true;
        }
        if (!(lines.isBlank() || tally.add(lines)) || (pastWindow && tally.enclosed > 0)) {
          return false;
        }
      }
    }
    if (tally.loose == 0 || tally.enclosed > 2 * tally.loose) {
      return false;
    }
    if (tally.pairs == tally.loose) {
      throw new LineException(
          "line %d: a quote may enclose a value of several lines, or be data; set \"quote\" to \"\\\"\" for the first, or to \"\" for the second"
              .formatted(tally.firstLoose));
    }
    return true;
  }

  /** The fields that start with a quote, when each line is a record. */
  private final class Tally {
    private long enclosed;
    private long loose;
    private long firstLoose;
    private long pairs;
    private int open = -1;

    /** Returns false if the line shows that quotes are no data. */
    boolean add(Records line) {
      Fields fields = line.fields();
      byte[] text = line.buffer();
      for (int i = 0; i < width && fields.count() == width; i++) {
        int from = fields.start(i);
        int to = fields.end(i);
        boolean closes = to > from && text[to - 1] == '"';
        if (open == i && closes) {
          pairs++;
          open = -1;
        } else if (to > from && text[from] == '"' && !add(line, i, closes && to - from > 1)) {
          return false;
        }
      }
      return fields.count() == width;
    }

    private boolean add(Records line, int field, boolean closes) {
      String inner = line.text(field).substring(1);
      if (closes) {
        enclosed++;
      } else {
        firstLoose = loose++ == 0 ? line.position() : firstLoose;
        open = inner.replace("\"\"", "").contains("\"") ? open : field;
      }
      return !inner.contains("\\\"") && !(closes && inner.contains("\"\""));
    }
  }
}
