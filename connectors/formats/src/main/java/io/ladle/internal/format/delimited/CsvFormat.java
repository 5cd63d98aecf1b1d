package io.ladle.internal.format.delimited;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.ReadKeys;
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
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** RFC 4180. NULL is an empty field and the empty string a quoted one, so both survive. */
public final class CsvFormat implements Format {
  private static final Option<String> DELIMITER =
      Marks.required(
          "delimiter",
          "The ASCII character between fields; \"\\t\" or \"tab\" is a tab. By default a sink"
              + " writes a comma, and a source finds a comma, semicolon, tab or bar by itself.");
  static final Option<String> QUOTE =
      Marks.optional("quote", "The character that encloses a field, or \"\" for none.")
          .orElse("\"");
  static final Option<Boolean> HEADER =
      Option.flag("header", "Whether each file starts with the columns' names.").orElse(true);
  private static final Option<String> NULL =
      Option.text("null", "The text that stands for NULL. In quotes, the same text is a string.")
          .orElse("");
  private static final Option<DelimitedLayout.EmptyRows> EMPTY_ROWS =
      Option.choice(
              "emptyRows",
              "Whether a line of nothing but delimiters is kept as a row of NULLs, or"
                  + " skipped. With auto, it is skipped if one of its columns is NOT NULL in the"
                  + " target.",
              DelimitedLayout.EmptyRows.class)
          .orElse(DelimitedLayout.EmptyRows.AUTO);

  /** No job sets this: it is the key of a part that follows another in one file. */
  private static final Option<Boolean> FOLLOWS =
      Option.flag("follows", "Whether the file has begun already.").orElse(false);

  /** Without it, Excel reads UTF-8 in the system's code page. */
  private static final String BYTE_ORDER_MARK = "\ufeff";

  @Override
  public String name() {
    return "csv";
  }

  @Override
  public String description() {
    return "Comma-separated values, as in RFC 4180";
  }

  @Override
  public List<String> extensions() {
    return List.of(".csv", ".tsv");
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of(DELIMITER, QUOTE, HEADER, NULL, Formulas.KEY, Compression.OPTION);
  }

  @Override
  public List<Option<?>> readOptions() {
    return TextKeys.after(
        DELIMITER,
        QUOTE,
        HEADER,
        NULL,
        Formulas.KEY,
        DelimitedLayout.SKIP_LINES,
        EMPTY_ROWS,
        ExtraRows.KEY,
        Escapes.KEY);
  }

  @Override
  public void checkWrite(Options options, Problems problems) {
    check(options, writtenSyntax(options), problems);
  }

  @Override
  public void checkRead(Options options, Problems problems) {
    check(options, syntax(options), problems);
    TextKeys.check(options, problems);
  }

  private static void check(Options options, Syntax syntax, Problems problems) {
    Marks.check(syntax, problems);
    if (options
        .get(NULL)
        .chars()
        .anyMatch(
            c ->
                c < 0x80
                    && (c == syntax.delimiter()
                        || c == syntax.quote()
                        || c == '\n'
                        || c == '\r'))) {
      problems.add(NULL.name(), "holds the delimiter, the quote or a line break; choose another");
    }
  }

  private static Syntax syntax(Options options) {
    Escapes escapes = Escapes.of(options);
    if (escapes != Escapes.NONE) {
      // MySQL does not escape a CR, so there it ends no line.
      return new Syntax(
          options.find(DELIMITER).map(Marks::of).orElse((int) '\t'),
          options.has(QUOTE) ? Marks.of(options.get(QUOTE)) : Syntax.NONE,
          '\\',
          escapes == Escapes.MYSQL ? '\n' : Syntax.NONE,
          false);
    }
    int delimiter = options.find(DELIMITER).map(Marks::of).orElse(Syntax.NONE);
    boolean spark = options.find(Escapes.KEY).equals(Optional.of(Escapes.SPARK));
    return new Syntax(
        delimiter,
        Marks.of(options.get(QUOTE)),
        spark ? '\\' : Syntax.NONE,
        Syntax.NONE,
        false,
        !spark);
  }

  private static Syntax writtenSyntax(Options options) {
    return options.has(DELIMITER) ? syntax(options) : syntax(options).withDelimiter(',');
  }

  @Override
  public String suffix(Options options) {
    return ".csv" + options.get(Compression.OPTION).suffix();
  }

  @Override
  public Map<String, String> readBack(Options written) {
    Syntax syntax = writtenSyntax(written);
    Map<String, String> keys =
        new HashMap<>(
            Map.of(
                DELIMITER.name(),
                Marks.text(syntax.delimiter()),
                QUOTE.name(),
                Marks.text(syntax.quote()),
                HEADER.name(),
                written.get(HEADER).toString(),
                NULL.name(),
                written.get(NULL),
                EMPTY_ROWS.name(),
                Option.spelling(DelimitedLayout.EmptyRows.KEEP)));
    if (written.get(Formulas.KEY)) {
      keys.put(Formulas.KEY.name(), "true");
    }
    return keys;
  }

  @Override
  public Optional<RowEncoding> encoding(Options options) {
    Syntax syntax = writtenSyntax(options);
    return syntax.delimiter() == ','
            && syntax.quote() == '"'
            && options.get(NULL).isEmpty()
            && !options.get(Formulas.KEY)
        ? Optional.of(RowEncoding.CSV)
        : Optional.empty();
  }

  @Override
  public Optional<FileJoiner> joiner(Options options) {
    return TextJoiner.of(
        options, writtenSyntax(options), "", keys -> keys.with(FOLLOWS.name(), true));
  }

  @Override
  public Map<String, String> impliedBy(String fileName) {
    return fileName.matches(".*\\.tsv(\\.\\w+)?") ? Map.of(DELIMITER.name(), "\t") : Map.of();
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException {
    TextOutput text = new TextOutput(out, options);
    boolean starts = !options.get(FOLLOWS);
    boolean guards = options.get(Formulas.KEY);
    if (starts && guards) {
      text.put(BYTE_ORDER_MARK.getBytes(StandardCharsets.UTF_8));
    }
    return new CsvWriter(
        schema,
        writtenSyntax(options),
        options.get(NULL),
        starts && options.get(HEADER),
        guards,
        text);
  }

  /** Opens a file whose columns have some names, or none that are known. */
  private static DelimitedFile open(InputFile file, Options options, List<String> columns)
      throws IOException {
    boolean header =
        (Escapes.of(options) == Escapes.NONE || options.has(HEADER))
            ? options.get(HEADER)
            : new DelimitedFile(file, layout(options, false), options, columns).dumpHasHeader();
    return new DelimitedFile(file, layout(options, header), options, columns);
  }

  private static DelimitedLayout layout(Options options, boolean header) {
    boolean dump = Escapes.of(options) != Escapes.NONE;
    String nullText = dump && !options.has(NULL) ? "\\N" : options.get(NULL);
    return new DelimitedLayout(
        syntax(options),
        options.get(DelimitedLayout.SKIP_LINES),
        header,
        nullText,
        nullText,
        false,
        dump ? DelimitedLayout.EmptyRows.KEEP : options.get(EMPTY_ROWS));
  }

  @Override
  public Schema schema(InputFile file, Options options, List<Column> known) throws IOException {
    return open(
            file,
            options,
            options.find(ReadKeys.COLUMNS).orElse(known.stream().map(Column::name).toList()))
        .schema(known);
  }

  @Override
  public Schema infer(Untyped input) throws IOException {
    return TypeInference.run(
        this,
        input,
        (range, visitor) ->
            open(range.file(), input.options(), input.schema().names())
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
    return open(range.file(), options, schema.names()).read(range, schema, maxValueSize, context);
  }

  @Override
  public Locator locator(FileRange range, Options options) {
    return Lines.of(range, options, syntax(options));
  }
}
