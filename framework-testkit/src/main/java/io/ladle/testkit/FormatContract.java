package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.option.Options;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What every file format must pass. A row is a list of its values' {@link TextForm texts}. */
public abstract class FormatContract {
  private static final Schema NUMBERED =
      Schema.of(new Column("n", DataType.INT64), new Column("text", DataType.STRING));

  private @Nullable Format found;

  /** The format's name. It is a built-in, or listed in an extensions.idx on the class path. */
  protected abstract String format();

  /** The sink's keys with which it keeps any text and, if it can, writes small blocks. */
  protected Map<String, ?> writeKeys() {
    return Map.of();
  }

  @Test
  void valuesReadBackExactly() throws IOException {
    List<List<String>> columns =
        List.of(
            List.of("boolean", "true", "false"),
            List.of("int32", "-2147483648", "2147483647"),
            List.of("int64", "-9223372036854775808", "9223372036854775807"),
            List.of("float64", "0.30000000000000004", "-1.5"),
            List.of("decimal(20,2)", "-999999999999999999.99", "0.10"),
            List.of("date", "1969-12-31", "9999-12-31"),
            List.of("string", "", " Zoë, \"城🚲\" & a=\\b\r\n"),
            List.of("list<int32>", "[]", "[1,null]"),
            List.of(
                "struct<m:map<date,string>>", "{\"m\":null}", "{\"m\":{\"2024-02-29\":\"\\n\"}}"),
            List.of("binary", "\\x00ff0a", "\\x2c"));
    Schema schema =
        Schema.of(
            IntStream.range(0, columns.size())
                .mapToObj(i -> new Column("c" + i, DataType.parse(columns.get(i).get(0))))
                .toArray(Column[]::new));
    List<List<@Nullable String>> rows = new ArrayList<>();
    rows.add(Arrays.asList(new String[columns.size()]));
    rows.add(columns.stream().map(column -> column.get(1)).toList());
    rows.add(columns.stream().map(column -> column.get(2)).toList());

    MemoryFile file = write(schema, rows);

    Schema stored = subject().schema(file, readKeys(), schema.columns());
    assertThat(stored.names()).isEqualTo(schema.names());
    assertThat(read(FileRange.of(file), stored)).isEqualTo(rows);
  }

  @Test
  void aFileOfNoRowsIsValid() throws IOException {
    MemoryFile file = write(NUMBERED, List.of());
    assertThat(read(FileRange.of(file), NUMBERED)).isEmpty();
  }

  @Test
  void aFileIsKnownByItsName() {
    assumeTrue(!subject().extensions().isEmpty(), "the format claims no ending");
    assertThat(subject().extensions())
        .anyMatch(subject().suffix(Options.of(writeKeys()))::contains);
  }

  @Test
  void eachRowIsInOneRangeWhereverAFileIsCut() throws IOException {
    List<List<@Nullable String>> rows = numbered(2500);
    MemoryFile file = write(NUMBERED, rows);
    assertThat(read(FileRange.of(file), NUMBERED)).isEqualTo(rows);
    assumeTrue(subject().isSplittable(file, readKeys()), "the file is not splittable");

    long size = file.length();
    long[] ends =
        Stream.of(
                LongStream.range(1, 60),
                new Random(1).longs(20, 1, size),
                LongStream.rangeClosed(size - 20, size))
            .flatMapToLong(some -> some)
            .distinct()
            .sorted()
            .toArray();
    List<List<@Nullable String>> read = new ArrayList<>();
    for (int i = 0; i < ends.length; i++) {
      read.addAll(read(new FileRange(file, i == 0 ? 0 : ends[i - 1], ends[i]), NUMBERED));
    }
    assertThat(read).isEqualTo(rows);
  }

  @Test
  void aFaultOfTheStorageStaysOneThatARetryMayMend() throws IOException {
    MemoryFile file = write(NUMBERED, numbered(3));
    IOException lost = new IOException("connection reset");
    file.failWith(lost);
    assertThatThrownBy(() -> read(FileRange.of(file), NUMBERED)).isInstanceOf(IOException.class);
  }

  private static List<List<@Nullable String>> numbered(int count) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      rows.add(List.of(Integer.toString(n), "é".repeat(n % 7) + n));
    }
    return rows;
  }

  private Format subject() {
    if (found == null) {
      found = TestHost.find(Format.class, format());
    }
    return found;
  }

  private Options readKeys() {
    return Options.of(subject().readBack(Options.of(writeKeys())));
  }

  private MemoryFile write(Schema schema, List<List<@Nullable String>> rows) throws IOException {
    Options keys = Options.of(writeKeys());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (FormatWriter writer = subject().write(schema, keys, out, StepContext.ofTasks(1))) {
      Batch batch = new Batch(schema);
      for (List<@Nullable String> row : rows) {
        for (int i = 0; i < row.size(); i++) {
          String text = row.get(i);
          if (text == null) {
            batch.vector(i).setNull(batch.size());
          } else {
            TextForm.of(schema.column(i).type()).parse(text, batch.vector(i), batch.size());
          }
        }
        batch.endRow();
        if (batch.isFull()) {
          writer.write(batch);
          batch.clear();
        }
      }
      if (batch.size() > 0) {
        writer.write(batch);
      }
      writer.finish();
      return new MemoryFile("part" + subject().suffix(keys), out.toByteArray());
    }
  }

  private List<List<@Nullable String>> read(FileRange range, Schema schema) throws IOException {
    List<List<@Nullable String>> rows = new ArrayList<>();
    List<Long> positions = new ArrayList<>();
    try (BatchReader reader =
        subject()
            .read(
                range, schema, readKeys(), Batch.DEFAULT_MAX_VALUE_SIZE, StepContext.ofTasks(1))) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        assertThat(batch.size()).as("the rows of a batch").isPositive();
        rows.addAll(SourceRun.texts(batch));
        IntStream.range(0, batch.size()).mapToLong(batch::position).forEach(positions::add);
      }
    }
    assertThat(positions).as("the rows' positions").isSorted().doesNotHaveDuplicates();
    return rows;
  }
}
