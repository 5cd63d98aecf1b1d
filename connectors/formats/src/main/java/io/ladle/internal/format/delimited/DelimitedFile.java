package io.ladle.internal.format.delimited;

import com.google.common.primitives.Booleans;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.PlainNames;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.LineException;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Options;
import io.ladle.api.option.Suggestions;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.FileSpellings;
import io.ladle.internal.format.text.QuoteDoubt;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextFile;
import io.ladle.internal.format.text.TextReader;
import io.ladle.internal.format.text.ValueVisitor;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the columns of one delimited file, and reads its rows. */
final class DelimitedFile {
  /** Planning looks for the marks of a dump in this much of a file. */
  private static final int SAMPLE_BYTES = 1 << 20;

  private final TextFile file;
  private final boolean namedTsv;
  private final DelimitedLayout layout;
  private final Options options;
  private final List<String> expected;

  DelimitedFile(InputFile file, DelimitedLayout layout, Options options) {
    this(file, layout, options, List.of());
  }

  /** A file whose header is expected to have some names. */
  DelimitedFile(InputFile file, DelimitedLayout layout, Options options, List<String> expected) {
    this.expected = expected;
    this.file = new TextFile(file, options);
    this.layout = layout;
    namedTsv = file.name().toLowerCase(Locale.ROOT).matches(".*\\.tsv(\\.\\w+)?");
    this.options = options;
  }

  private Head head(int width, long maxValueSize) throws IOException {
    boolean titled = isSaved() && layout.header() && !options.has(DelimitedLayout.SKIP_LINES);
    Head head =
        Head.read(
            file, layout, width, titled ? Optional.of(expected) : Optional.empty(), maxValueSize);
    return options.get(Formulas.KEY) ? head.unguarded() : head;
  }

  /** Whether a person may have saved it: it is neither Ladle's own, nor Sqoop's, nor a dump. */
  private boolean isSaved() {
    return options.get(ReadKeys.FOREIGN) && !layout.sqoop() && Escapes.of(options) == Escapes.NONE;
  }

  Schema schema(List<Column> known) throws IOException {
    Schema schema = columns(known);
    if (mayBeDump()) {
      Head head = head(schema.size(), Batch.DEFAULT_MAX_VALUE_SIZE);
      head.records().close();
      Optional<DumpCheck> check = dumpCheck(head, schema.size(), Batch.DEFAULT_MAX_VALUE_SIZE);
      if (check.isPresent()) {
        check.get().checkStart(SAMPLE_BYTES);
      }
    }
    return schema;
  }

  private boolean mayBeDump() {
    return !layout.sqoop() && options.get(ReadKeys.FOREIGN) && !options.has(Escapes.KEY);
  }

  /** The check for a file whose fields are parted by tabs, or would be if it had several. */
  private Optional<DumpCheck> dumpCheck(Head head, int width, long maxValueSize) {
    return mayBeDump() && (head.syntax().delimiter() == '\t' || (namedTsv && width == 1))
        ? Optional.of(new DumpCheck(() -> rows(width, maxValueSize), layout.nullString()))
        : Optional.empty();
  }

  /**
   * Whether a dump starts with names, which most do not: those of the given columns, or else any.
   */
  boolean dumpHasHeader() throws IOException {
    ColumnNames known = new ColumnNames(expected);
    try (Records records = head(0, Batch.DEFAULT_MAX_VALUE_SIZE).records()) {
      if (!records.next()) {
        return false;
      }
      IntStream fields = IntStream.range(0, Math.min(records.fields().count(), Fields.MOST));
      return expected.isEmpty()
          ? fields.noneMatch(records.fields()::isEscaped)
          : fields.anyMatch(i -> known.indexOf(records.text(i)) != ColumnNames.NONE);
    }
  }

  private Schema columns(List<Column> known) throws IOException {
    Optional<List<String>> chosen = options.find(ReadKeys.COLUMNS);
    if (!layout.header() && (chosen.isPresent() || !known.isEmpty())) {
      return new Schema(
          chosen.map(names -> ColumnNames.resolve(names, known)).orElse(known), List.of());
    }
    Head head = head(0, Batch.DEFAULT_MAX_VALUE_SIZE);
    try (Records records = head.records()) {
      List<String> names = layout.header() ? named(head, known) : numbered(records);
      if (known.isEmpty() && chosen.isEmpty() && isSaved() && !options.has(CsvFormat.HEADER)) {
        refuseRowAsHeader(head);
      }
      Schema schema = new Schema(ColumnNames.resolve(chosen.orElse(names), known), List.of());
      // This refuses chosen columns that the header lacks.
      targets(head, schema);
      return schema;
    }
  }

  private static void refuseRowAsHeader(Head head) throws IOException {
    long line = head.records().position();
    if (MissingHeader.isLikely(head)) {
      throw new LineException(
          "line %d looks like the rows below it, and not like their names; set \"header\" to false if it is a row, or to true"
              .formatted(line));
    }
  }

  private static List<String> numbered(Records records) throws IOException {
    if (!Head.nextFilled(records)) {
      throw new LadleException("it is empty, so its columns are not known; set \"columns\"");
    }
    return IntStream.rangeClosed(1, Math.min(records.fields().count(), Fields.MOST))
        .mapToObj(number -> "column" + number)
        .toList();
  }

  private List<String> named(Head head, List<Column> known) {
    if (head.names().isEmpty()) {
      throw new LadleException("it is empty, with not even a header; export it again");
    }
    List<String> names = head.names().stream().flatMap(Optional::stream).toList();
    ColumnNames target = new ColumnNames(known.stream().map(Column::name).toList());
    boolean foreign =
        !known.isEmpty()
            && !options.has(ReadKeys.COLUMNS)
            && names.stream().allMatch(name -> target.indexOf(name) == ColumnNames.NONE)
            && PlainNames.match(names, known.stream().map(Column::name).toList()).isEmpty();
    if (names.isEmpty() || foreign) {
      throw new LineException(
          "line %d: the header %s names %s; %s"
              .formatted(
                  head.records().position(),
                  Excerpts.quote(head.records().content()),
                  foreign
                      ? "none of the target's columns, such as \"" + known.get(0).name() + "\""
                      : "no column",
                  Head.ADVICE));
    }
    return names;
  }

  BatchReader read(FileRange range, Schema schema, long maxValueSize, TaskContext context)
      throws IOException {
    Head head = head(schema.size(), maxValueSize);
    try {
      FileSpellings spellings =
          new FileSpellings(
              range.file(),
              schema,
              options,
              (whole, visitor) -> scan(whole, schema, maxValueSize, visitor),
              hasSemicolons(head),
              context.allowsRejects());
      RowDecoder rows =
          new RowDecoder(
              schema,
              targets(head, schema),
              layout,
              options,
              spellings,
              extraRows(head, maxValueSize),
              context);
      DumpCheck check = dumpCheck(head, schema.size(), maxValueSize).orElse(null);
      TextReader.Decoder decoder =
          check == null
              ? rows
              : (records, into) -> {
                check.check(records);
                return rows.decode(records, into);
              };
      Batch batch = new Batch(schema.nullable(), maxValueSize);
      return new TextReader(seek(range, head, schema, maxValueSize), decoder, batch, context);
    } catch (IOException | RuntimeException e) {
      head.records().close();
      throw e;
    }
  }

  private Records seek(FileRange range, Head head, Schema schema, long maxValueSize)
      throws IOException {
    int width = layout.header() ? head.names().size() : schema.size();
    boolean doubted =
        isSaved()
            && head.syntax().delimiter() == '\t'
            && head.syntax().escape() == Syntax.NONE
            && !options.has(CsvFormat.QUOTE)
            && width > 1
            && !(layout.header() && head.records().content().contains("\""));
    QuoteDoubt doubt =
        doubted ? new QuoteDoubt(() -> rows(width, maxValueSize), head.syntax(), width) : null;
    return TextReader.seek(range, file, head.records(), head.syntax(), doubt, maxValueSize);
  }

  private Records rows(int width, long maxValueSize) throws IOException {
    return head(width, maxValueSize).records();
  }

  private @Nullable ExtraRows extraRows(Head head, long maxValueSize) {
    int width = head.names().size();
    return isSaved()
            && width > 1
            && !options.find(ExtraRows.KEY).equals(Optional.of(ExtraRows.Fate.KEEP))
        ? new ExtraRows(
            () -> rows(width, maxValueSize), head.records().nextOffset(), width, options)
        : null;
  }

  /** Ladle's own files have a decimal point, whatever parts their fields. */
  private boolean hasSemicolons(Head head) {
    return head.syntax().delimiter() == ';' && isSaved();
  }

  /** Shows a visitor the values of a range. */
  void scan(FileRange range, Schema schema, long maxValueSize, ValueVisitor visitor)
      throws IOException {
    Head head = head(schema.size(), maxValueSize);
    try {
      FieldScan fields =
          new FieldScan(
              targets(head, schema), layout, options, extraRows(head, maxValueSize), visitor);
      if (hasSemicolons(head)) {
        visitor.semicolons();
      }
      try (Records records = seek(range, head, schema, maxValueSize)) {
        while (!visitor.isDone() && records.nextInRange()) {
          fields.show(records);
        }
      }
    } finally {
      head.records().close();
    }
  }

  /** The column that each field goes to. */
  private int[] targets(Head head, Schema schema) {
    if (head.names().isEmpty()) {
      return IntStream.range(0, schema.size()).toArray();
    }
    ColumnNames columns = new ColumnNames(schema.names());
    List<String> names = head.names().stream().flatMap(Optional::stream).toList();
    int[] targets = new int[head.names().size()];
    boolean[] found = new boolean[schema.size()];
    boolean chosen = options.has(ReadKeys.COLUMNS);
    for (int i = 0; i < targets.length; i++) {
      Optional<String> name = head.names().get(i);
      int column = name.map(columns::indexOf).orElse(ColumnNames.NONE);
      String own = column == ColumnNames.NONE ? "" : schema.column(column).name();
      if (column != ColumnNames.NONE && (name.get().equals(own) || !names.contains(own))) {
        if (found[column]) {
          throw ColumnNames.twice(own);
        }
        found[column] = true;
        targets[i] = column;
      } else if (chosen || name.isEmpty()) {
        targets[i] = chosen ? RowDecoder.IGNORED : RowDecoder.UNNAMED;
      } else {
        throw new LadleException(
            "its header has the column %s, which the job's first file lacks; set \"columns\" to"
                    .formatted(Excerpts.quote(name.get()))
                + " those to read");
      }
    }
    for (int i = 0; i < found.length; i++) {
      if (!found[i]) {
        String name = schema.column(i).name();
        throw new LadleException(
            "its header has no column \"%s\"; %s"
                    .formatted(name, Suggestions.advice(name, names, "columns"))
                + (Booleans.contains(found, true) ? "" : "; " + Head.ADVICE));
      }
    }
    return targets;
  }
}
