package io.ladle.internal.cli.view;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Rows of text in aligned columns. */
public final class TextTable {

  private static final int GAP = 2;

  private final List<List<String>> rows = new ArrayList<>();

  public TextTable add(String... cells) {
    return add(List.of(cells));
  }

  public TextTable add(List<String> cells) {
    rows.add(cells.stream().map(Words::line).toList());
    return this;
  }

  /** Prints a table that is too wide in blocks, each with as many of its columns as fit. */
  void printWithin(PrintWriter out, int limit) {
    int[] widths = widths();
    int start = 0;
    while (start < widths.length) {
      int end = start + 1;
      for (long used = widths[start];
          end < widths.length && used + GAP + widths[end] <= limit;
          end++) {
        used += GAP + widths[end];
      }
      TextTable block = new TextTable();
      for (List<String> row : rows) {
        block.add(row.subList(start, end).stream().map(cell -> cut(cell, limit)).toList());
      }
      out.print(start == 0 ? "" : "\n");
      block.print(out, "");
      start = end;
    }
  }

  private static String cut(String cell, int limit) {
    if (width(cell) <= limit) {
      return cell;
    }
    int end = cell.length();
    while (end > 0 && width(cell.substring(0, end)) + "...".length() > limit) {
      end = cell.offsetByCodePoints(end, -1);
    }
    return cell.substring(0, end) + "...";
  }

  private int[] widths() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], width(row.get(i)));
      }
    }
    return widths;
  }

  public void print(PrintWriter out, String indent) {
    int[] widths = widths();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder(indent);
      for (int i = 0; i < row.size(); i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - width(row.get(i)) + GAP));
      }
      out.println(line.toString().stripTrailing());
    }
  }

  private static int width(String cell) {
    return cell.codePoints().map(TextTable::width).sum();
  }

  /** A terminal gives no column to an accent, and two to an emoji or an East Asian character. */
  private static int width(int c) {
    if (Character.getType(c) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean wide =
        (c >= 0x2E80 && c <= 0xA4CF)
            || (c >= 0xAC00 && c <= 0xD7A3)
            || (c >= 0xFF01 && c <= 0xFF60)
            || (c >= 0x1F300 && c <= 0x3FFFD);
    return wide ? 2 : 1;
  }
}
