package io.ladle.internal.format.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.primitives.Ints;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.Schema;
import io.ladle.api.format.ColumnLimit;
import io.ladle.api.format.Compression;
import io.ladle.api.format.FileJoiner;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.format.InputFile;
import io.ladle.api.format.LineException;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.format.Untyped;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Suggestions;
import io.ladle.internal.format.text.BadRecord;
import io.ladle.internal.format.text.FileSpellings;
import io.ladle.internal.format.text.Lines;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.Syntax;
import io.ladle.internal.format.text.TextFile;
import io.ladle.internal.format.text.TextJoiner;
import io.ladle.internal.format.text.TextKeys;
import io.ladle.internal.format.text.TextOutput;
import io.ladle.internal.format.text.TextReader;
import io.ladle.internal.format.text.TypeInference;
import io.ladle.internal.format.text.ValueVisitor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** JSON Lines: one object on each line, with a key for each column. */
public final class JsonLinesFormat implements Format {

  private static final Option<JsonValues> JSON_READ =
      Option.choice(
          "json",
          "Whether a column of type json is nested in the line, or held in a string. By default it"
              + " is nested, and a JSON null becomes NULL. If you set nested yourself, a JSON null"
              + " stays a JSON value.",
          JsonValues.class);
  private static final Option<JsonValues> JSON_WRITTEN =
      Option.choice(
              "json",
              "Whether a column of type json is nested in the line, or written as a string.",
              JsonValues.class)
          .orElse(JsonValues.NESTED);

  /** The columns of a file with no manifest are the keys in this much of its start. */
  private static final int SAMPLE_BYTES = 8 << 20;

  /** A string up to this long is parsed before its column limits it. */
  private static final int SHORT_STRING = 1 << 20;

  @Override
  public String name() {
    return "jsonl";
  }

  @Override
  public String description() {
    return "JSON Lines: one object on each line";
  }

  @Override
  public List<String> extensions() {
    return List.of(".jsonl", ".ndjson", ".json");
  }

  @Override
  public List<Option<?>> writeOptions() {
    return List.of(JSON_WRITTEN, Compression.OPTION);
  }

  @Override
  public List<Option<?>> readOptions() {
    return TextKeys.after(JSON_READ, ReadKeys.ABSENT);
  }

  @Override
  public void checkRead(Options options, Problems problems) {
    TextKeys.check(options, problems);
  }

  @Override
  public TypeWishes wishes() {
    return TypeWishes.of(false, TypeWishes.ListWish.BUT_DOCUMENTS);
  }

  @Override
  public String suffix(Options options) {
    return ".jsonl" + options.get(Compression.OPTION).suffix();
  }

  @Override
  public Map<String, String> readBack(Options written) {
    return Map.of(JSON_READ.name(), Option.spelling(written.get(JSON_WRITTEN)));
  }

  static JsonFactory factory(boolean takesNaN) {
    return factory(takesNaN, Integer.MAX_VALUE);
  }

  /** Ladle's limits bound every value, so the library's own would only surprise. */
  private static JsonFactory factory(boolean takesNaN, long longestString) {
    return new JsonFactoryBuilder()
        .disable(JsonFactory.Feature.CHARSET_DETECTION)
        .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
        .configure(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, takesNaN)
        .configure(JsonReadFeature.ALLOW_TRAILING_COMMA, takesNaN)
        .rootValueSeparator((String) null)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxStringLength(Ints.saturatedCast(longestString))
                .maxNumberLength(Integer.MAX_VALUE)
                .build())
        .build();
  }

  @Override
  public Optional<FileJoiner> joiner(Options options) {
    return TextJoiner.of(options, Syntax.LINES, "{", keys -> keys);
  }

  @Override
  public FormatWriter write(Schema schema, Options options, OutputStream out, TaskContext context)
      throws IOException {
    TextOutput text = new TextOutput(out, options);
    return new JsonLinesWriter(schema, options.get(JSON_WRITTEN), factory(false), text, context);
  }

  @Override
  public Schema schema(InputFile file, Options options, List<Column> known) throws IOException {
    Optional<List<String>> chosen = options.find(ReadKeys.COLUMNS);
    List<String> keys;
    try (Records records = JsonRecords.open(new TextFile(file, options), Integer.MAX_VALUE)) {
      keys = keys(records);
      if (chosen.isPresent() && !records.next()) {
        refuseSlips(chosen.get(), keys);
      }
    }
    if (chosen.isEmpty() && keys.size() > ColumnLimit.current()) {
      throw new LadleException(ColumnLimit.exceeded());
    }
    if (chosen.isEmpty() && keys.isEmpty()) {
      if (known.isEmpty()) {
        throw new LadleException("it has no key, so its columns are not known; set \"columns\"");
      }
      return new Schema(known, List.of());
    }
    // Lines may spell one of the target's columns in different ways.
    Set<Column> columns = new LinkedHashSet<>();
    ColumnNames expected = new ColumnNames(known.stream().map(Column::name).toList());
    for (String name : chosen.orElse(keys)) {
      int index = expected.indexOf(name);
      columns.add(index == ColumnNames.NONE ? new Column(name, DataType.STRING) : known.get(index));
    }
    Schema schema = new Schema(List.copyOf(columns), List.of());
    if (ObjectDecoder.needsAllKeys(options)) {
      refuseAbsentKeys(new TextFile(file, options), schema);
    }
    return schema;
  }

  /** Finds in the first lines what would stop a task. */
  private static void refuseAbsentKeys(TextFile file, Schema schema) throws IOException {
    ColumnNames columns = new ColumnNames(schema.names());
    JsonFactory factory = factory(true);
    try (Records records = JsonRecords.open(file, Integer.MAX_VALUE)) {
      while (records.nextOffset() < SAMPLE_BYTES && records.next()) {
        BitSet seen = new BitSet();
        try {
          ObjectDecoder.walk(
              factory,
              records,
              (key, parser) -> {
                int column = columns.indexOf(key);
                if (column != ColumnNames.NONE) {
                  seen.set(column);
                }
              });
        } catch (BadRecord leftToTheTask) {
          continue;
        }
        if (seen.nextClearBit(0) < schema.size()) {
          throw ObjectDecoder.lacks(records.where(), schema.column(seen.nextClearBit(0)).name());
        }
      }
    }
  }

  /** A chosen key that a whole file lacks is NULL, unless it looks like a slip for another. */
  private static void refuseSlips(List<String> chosen, List<String> keys) {
    ColumnNames found = new ColumnNames(keys);
    ColumnNames wanted = new ColumnNames(chosen);
    List<String> others =
        keys.stream().filter(key -> wanted.indexOf(key) == ColumnNames.NONE).toList();
    for (String name : chosen) {
      Optional<String> meant =
          found.indexOf(name) == ColumnNames.NONE
              ? Suggestions.closest(name, others)
              : Optional.empty();
      if (meant.isPresent()) {
        throw new LadleException(
            "its objects have no key \"%s\"; did you mean \"%s\"?".formatted(name, meant.get()));
      }
    }
  }

  /** The keys of the first objects. Bad lines are left to the tasks, unless all are bad. */
  private static List<String> keys(Records records) throws IOException {
    Set<String> keys = new LinkedHashSet<>();
    JsonFactory factory = factory(true);
    int most = ColumnLimit.current();
    String fault = null;
    while (records.nextOffset() < SAMPLE_BYTES && keys.size() <= most && records.next()) {
      List<String> own = new ArrayList<>();
      try {
        if (!ObjectDecoder.isNoRow(records)) {
          ObjectDecoder.walk(
              factory,
              records,
              (key, parser) -> {
                if (own.size() <= most) {
                  own.add(key);
                }
              });
        }
        keys.addAll(own);
      } catch (BadRecord bad) {
        // With no columns yet, nobody knows what the job would conceal of the line.
        String reason = bad.reason().replace(Excerpts.quote(records.content()), "it");
        fault = fault != null ? fault : "line " + records.position() + ": " + reason;
      }
    }
    if (keys.isEmpty() && fault != null) {
      throw new LineException(fault);
    }
    return List.copyOf(keys);
  }

  @Override
  public Schema infer(Untyped input) throws IOException {
    return TypeInference.run(
        this, input, scan(input.schema(), input.options(), input.maxValueSize()));
  }

  private static ValueVisitor.Scan scan(Schema schema, Options options, long maxValueSize) {
    return (range, visitor) -> {
      try (Records records = records(range, options, maxValueSize)) {
        new MemberScan(schema, visitor).run(factory(true), records);
      }
    };
  }

  @Override
  public boolean isSplittable(InputFile file, Options options) throws IOException {
    TextFile text = new TextFile(file, options);
    return text.isSeekable() && JsonRecords.isLines(text);
  }

  private static Records records(FileRange range, Options options, long maxValueSize)
      throws IOException {
    TextFile file = new TextFile(range.file(), options);
    Records head =
        range.start() == 0 && range.end() == range.file().length()
            ? JsonRecords.open(file, maxValueSize)
            : new Records(file, 0, Syntax.LINES, maxValueSize);
    return TextReader.seek(range, file, head, Syntax.LINES, null, maxValueSize);
  }

  @Override
  public BatchReader read(
      FileRange range, Schema schema, Options options, long maxValueSize, TaskContext context)
      throws IOException {
    Batch batch = new Batch(schema.nullable(), maxValueSize);
    ObjectDecoder decoder =
        new ObjectDecoder(
            schema,
            options,
            options.find(JSON_READ),
            factory(true, Math.max(batch.maxValueSize(), SHORT_STRING)),
            new FileSpellings(
                range.file(),
                schema,
                options,
                scan(schema, options, maxValueSize),
                false,
                context.allowsRejects()));
    return new TextReader(records(range, options, maxValueSize), decoder, batch, context);
  }

  @Override
  public Locator locator(FileRange range, Options options) {
    return Lines.of(range, options, Syntax.LINES);
  }
}
