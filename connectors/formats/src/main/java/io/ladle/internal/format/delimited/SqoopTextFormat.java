package io.ladle.internal.format.delimited;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.Untyped;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.format.text.Lines;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextFile;
import io.ladle.internal.format.text.TextJoiner;
import io.ladle.internal.format.text.TextKeys;
import io.ladle.internal.format.text.TextOutput;
import io.ladle.internal.format.text.TypeInference;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Delimited text by Sqoop's rules: no header, and by default no quotes and no escapes. */
public final class SqoopTextFormat implements Format {
  private static final Option<String> DELIMITER =
      Marks.required(
              "delimiter", "The character between fields, as in Sqoop's --fields-terminated-by.")
          .orElse(",");
  private static final Option<String> TERMINATOR =
      Marks.required("terminator", "The character that ends a record, as in --lines-terminated-by.")
          .orElse("\n");
  private static final Option<String> QUOTE =
      Marks.optional(
              "quote",
              "The character that encloses a field which holds the delimiter or the"
                  + " terminator, as in --optionally-enclosed-by.")
          .orElse("");
  private static final Option<Boolean> QUOTE_ALL =
      Option.flag(
              "quoteAll", "Whether every field is enclosed in the quote, as with --enclosed-by.")
          .orElse(false);
  private static final Option<String> ESCAPE =
      Marks.optional(
              "escape",
              "The character that takes away the special meaning of the next one, as in"
                  + " --escaped-by.")
          .orElse("");
  static final Option<String> NULL =
      Option.text("null", "The text that stands for NULL, as in --null-string.").orElse("null");
  private static final Option<String> NULL_NON_STRING =
      Option.text(
          "nullNonString",
          "The text for NULL in columns other than strings, as in --null-non-string. By"
              + " default it is that of \"null\".");
  private static final Option<String> REPLACE_BREAKS =
      Option.text(
          "replaceBreaks",
          "The text to write for each LF, CR and byte 1 in a string, as in"
              + " --hive-delims-replacement. With \"\" they are dropped, as by"
              + " --hive-drop-import-delims.");

  static final Option<List<String>> BOOLEANS =
      Option.textList(
              "booleanColumns",
              "The int8 columns whose 0 and 1 are written as false and true, as Sqoop does"
                  + " for MySQL's TINYINT(1).")
          .orElse(List.of());
  static final Option<Boolean> RAGGED =
      Option.flag(
              "ragged",
              "Whether fields that are missing at a row's end are read as NULL, which a"
                  + " warning counts, and empty extra ones are ignored.")
          .orElse(false);
  static final Option<ExtraFields> EXTRA_FIELDS =
      Option.choice(
              "extraFields",
              "What happens to fields after the last column. By default they make a bad row."
                  + " They are left out with ignore; with empty, only if they are empty; and with"
                  + " even, only if all rows have the same number of fields.",
              ExtraFields.class)
          .orElse(ExtraFields.REFUSE);

  /** What becomes of values after the last column. */
  enum ExtraFields {
    /** They make a bad row. */
    REFUSE,
    /** They make a bad row, but empty fields there are left out. */
    EMPTY,
    /**
     * They are left out, but a record with another number of fields than the first is a bad row.
     */
    EVEN,
    /** They are left out. */
    IGNORE;

    boolean leavesValuesOut() {
      return this == EVEN || this == IGNORE;
    }
  }

  static final String TOO_FEW_FIELDS =
      "the row may be cut off, or broken by a line break in a value. See to \"delimiter\", \"quote\" and \"columns\" (--input-fields-terminated-by, --input-optionally-enclosed-by, --columns), or to load NULL for the missing fields, set \"ragged\" (in a Sqoop line, -D ladle.allow=ambiguous-text)";

  @Override
  public String name() {
    return "text";
  }

  @Override
  public String description() {
    return "Delimited text, as Sqoop writes it";
  }

  /** Sqoop's files have none, and a .txt file could be anything. */
  @Override
  public List<String> extensions() {
    return List.of();
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of(
        DELIMITER,
        TERMINATOR,
        QUOTE,
        QUOTE_ALL,
        ESCAPE,
        NULL,
        NULL_NON_STRING,
        REPLACE_BREAKS,
        BOOLEANS,
        Compression.OPTION);
  }

  @Override
  public List<Option<?>> readOptions() {
    return TextKeys.after(
        DELIMITER,
        TERMINATOR,
        QUOTE,
        ESCAPE,
        NULL,
        NULL_NON_STRING,
        RAGGED,
        EXTRA_FIELDS,
        DelimitedLayout.SKIP_LINES);
  }

  @Override
  public void checkWrite(Options options, Problems problems) {
    Marks.check(layout(options).syntax(), problems);
    if (options.get(QUOTE_ALL) && options.get(QUOTE).isEmpty()) {
      problems.add(QUOTE_ALL.name(), "needs \"quote\"; set that too");
    }
  }

  @Override
  public void checkRead(Options options, Problems problems) {
    Marks.check(layout(options).syntax(), problems);
    TextKeys.check(options, problems);
  }

  private static DelimitedLayout layout(Options options) {
    Syntax syntax = syntax(options);
    return new DelimitedLayout(
        syntax,
        options.get(DelimitedLayout.SKIP_LINES),
        false,
        options.get(NULL),
        options.find(NULL_NON_STRING).orElse(options.get(NULL)),
        true,
        DelimitedLayout.EmptyRows.KEEP);
  }

  @Override
  public String suffix(Options options) {
    return options.get(Compression.OPTION).suffix();
  }

  @Override
  public Map<String, String> readBack(Options written) {
    DelimitedLayout layout = layout(written);
    return Map.of(
        DELIMITER.name(), Marks.text(layout.syntax().delimiter()),
        TERMINATOR.name(), Marks.text(layout.syntax().terminator()),
        QUOTE.name(), Marks.text(layout.syntax().quote()),
        ESCAPE.name(), Marks.text(layout.syntax().escape()),
        NULL.name(), layout.nullString(),
        NULL_NON_STRING.name(), layout.nullOther());
  }

  @Override
  public Optional<FileJoiner> joiner(Options options) {
    return TextJoiner.of(options, syntax(options), "", keys -> keys);
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException {
    return new SqoopWriter(
        schema,
        layout(options),
        options.get(QUOTE_ALL),
        options.find(REPLACE_BREAKS),
        options.get(BOOLEANS),
        new TextOutput(out, options),
        context);
  }

  @Override
  public Schema schema(InputFile file, Options options, List<Column> known) throws IOException {
    return new DelimitedFile(file, layout(options), options).schema(known);
  }

  @Override
  public Schema infer(Untyped input) throws IOException {
    return TypeInference.run(
        this,
        input,
        (range, visitor) ->
            new DelimitedFile(range.file(), layout(input.options()), input.options())
                .scan(range, input.schema(), input.maxValueSize(), visitor));
  }

  @Override
  public boolean isSplittable(InputFile file, Options options) {
    return new TextFile(file, options).isSeekable();
  }

  @Override
  public BatchReader read(
      FileRange range, Schema schema, Options options, long maxValueSize, TaskContext context)
      throws IOException {
    return new DelimitedFile(range.file(), layout(options), options)
        .read(range, schema, maxValueSize, context);
  }

  @Override
  public Locator locator(FileRange range, Options options) {
    return Lines.of(range, options, layout(options).syntax());
  }

  private static Syntax syntax(Options options) {
    return new Syntax(
        Marks.of(options.get(DELIMITER)),
        Marks.of(options.get(QUOTE)),
        Marks.of(options.get(ESCAPE)),
        Marks.of(options.get(TERMINATOR)),
        false);
  }
}
