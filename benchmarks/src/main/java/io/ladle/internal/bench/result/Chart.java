package io.ladle.internal.bench.result;

import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;

/** An SVG bar chart of median times: a panel for each case, each on its own scale. */
public final class Chart {

  private static final int COLUMNS = 2;
  private static final int PANEL_WIDTH = 480;
  private static final int LABEL_WIDTH = 170;
  private static final int LONGEST_BAR = 200;
  private static final int LINE = 20;

  private Chart() {}

  public static String of(List<Result> results) {
    StringBuilder panels = new StringBuilder();
    int top = 2 * LINE;
    for (int first = 0; first < results.size(); first += COLUMNS) {
      int tallest = 0;
      for (int i = first; i < Math.min(first + COLUMNS, results.size()); i++) {
        panels.append(panel(results.get(i), (i - first) * PANEL_WIDTH, top));
        tallest = Math.max(tallest, results.get(i).series().size());
      }
      top += (tallest + 2) * LINE;
    }
    return format(
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
        font-family="sans-serif" font-size="12" fill="#222">
        <rect width="%1$d" height="%2$d" fill="#fff"/>
        <text x="12" y="22">Median time of the whole process, and its ratio to the first bar. \
        Shorter is better.</text>
        %3$s</svg>
        """,
        COLUMNS * PANEL_WIDTH, top, panels);
  }

  private static String panel(Result result, int left, int top) {
    double longest =
        result.series().stream()
            .filter(series -> !series.failed())
            .mapToDouble(series -> series.median(Sample::seconds))
            .max()
            .orElse(1);
    StringBuilder svg = new StringBuilder();
    svg.append(format("<g transform=\"translate(%d %d)\">\n", left, top));
    svg.append(text(12, 14, " font-weight=\"bold\"", result.title()));
    int y = LINE;
    for (Series series : result.series()) {
      svg.append(text(LABEL_WIDTH - 6, y + 12, " text-anchor=\"end\"", series.label()));
      if (series.failed()) {
        svg.append(text(LABEL_WIDTH, y + 12, "", "failed"));
      } else {
        double seconds = series.median(Sample::seconds);
        double ratio = series.over(result.baseline().orElseThrow(), Sample::seconds);
        int width = (int) Math.ceil(LONGEST_BAR * seconds / longest);
        svg.append(
            format(
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"%s\"/>\n",
                LABEL_WIDTH, y, width, series.peer().startsWith("ladle") ? "#1f6feb" : "#aab2bb"));
        svg.append(
            text(LABEL_WIDTH + width + 6, y + 12, "", format("%.2f s, %.2fx", seconds, ratio)));
      }
      y += LINE;
    }
    return svg.append("</g>\n").toString();
  }

  private static String text(int x, int y, String attributes, String content) {
    return format(
        "<text x=\"%d\" y=\"%d\"%s>%s</text>\n",
        x, y, attributes, XmlEscapers.xmlContentEscaper().escape(content));
  }

  @FormatMethod
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
