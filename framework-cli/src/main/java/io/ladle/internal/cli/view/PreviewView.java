package io.ladle.internal.cli.view;

import com.google.common.base.Ascii;
import io.ladle.api.job.Preview;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's first rows. */
public final class PreviewView {

  private static final int WIDEST_CELL = 40;

  private PreviewView() {}

  /** Prints the rows in lines of at most so many columns. */
  public static void print(Preview preview, Terminal terminal, int columns) {
    TextTable table =
        new TextTable()
            .add(preview.schema().names())
            .add(
                preview.schema().columns().stream()
                    .map(column -> column.type().toString())
                    .toList());
    preview.rows().forEach(row -> table.add(row.stream().map(PreviewView::cell).toList()));
    table.printWithin(terminal.out(), columns);
    terminal.out().println("(" + Words.count(preview.rows().size(), "row") + ")");
    terminal.warn(preview.warnings());
  }

  /** Text that could pass for NULL is quoted. */
  private static String cell(Optional<String> value) {
    return value
        .map(text -> text.isBlank() || text.equals("NULL") ? '"' + text + '"' : text)
        .map(text -> Ascii.truncate(text, WIDEST_CELL, "..."))
        .orElse("NULL");
  }

  /** Each value is whole and in its text form, so that no reader of JSON rounds it. */
  public static Map<String, Object> json(Preview preview) {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("status", "succeeded");
    document.put("columns", PlanView.json(preview.schema()));
    document.put(
        "rows",
        preview.rows().stream()
            .map(row -> row.stream().<@Nullable String>map(value -> value.orElse(null)).toList())
            .toList());
    document.put("warnings", preview.warnings());
    return document;
  }
}
