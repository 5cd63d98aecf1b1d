package io.ladle.internal.format.sequencefile;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.FormatFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Maps with no schema, as a MapReduce job writes them. */
class NamedLayoutTest {
  private static final List<Column> TABLE =
      List.of(
          new Column("id", DataType.INT16),
          new Column("defaulted", DataType.DATE),
          new Column("value", DataType.decimal(5, 2)),
          new Column("data", DataType.BINARY));

  private final Format format = new SequenceFileFormat();
  private final List<BadRow> rejected = new ArrayList<>();
  @TempDir Path folder;

  private static MapWritable row(Writable id, Writable value, Writable data) {
    MapWritable row = new MapWritable();
    row.putAll(Map.of(new Text("ID"), id, new Text("value"), value, new Text("data"), data));
    return row;
  }

  private InputFile file(MapWritable... rows) throws IOException {
    Path file = folder.resolve("part-r-00000");
    try (FSDataOutputStream out = new FSDataOutputStream(Files.newOutputStream(file), null);
        Writer writer =
            SequenceFile.createWriter(
                new Configuration(false),
                Writer.stream(out),
                Writer.keyClass(NullWritable.class),
                Writer.valueClass(MapWritable.class))) {
      for (MapWritable row : rows) {
        writer.append(NullWritable.get(), row);
      }
    }
    return new FormatFiles.Local(file);
  }

  private List<String> read(InputFile file) throws IOException {
    Options none = Options.of(Map.of());
    List<String> rows = new ArrayList<>();
    try (BatchReader reader =
        format.read(
            FileRange.of(file),
            format.schema(file, none, TABLE),
            none,
            1000,
            new FormatFiles.Task(rejected, new HashMap<>()))) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        for (int row = 0; row < batch.size(); row++) {
          rows.add(batch.text(row));
        }
      }
    }
    return rows;
  }

  @Test
  void entriesBecomeTheTablesColumnsOfTheirNames() throws IOException {
    InputFile file =
        file(
            row(new Text("1"), new DoubleWritable(1.5), new BytesWritable(new byte[] {-1})),
            row(new LongWritable(2), NullWritable.get(), NullWritable.get()));

    assertThat(read(file)).containsExactly("1,1.50,\\xff", "2,,");
    assertThat(rejected).isEmpty();
  }

  @Test
  void aValueThatDoesNotFitAndAnEntryTooFewOrTooManyMakeBadRows() throws IOException {
    Writable none = NullWritable.get();
    MapWritable fewer = row(none, none, none);
    fewer.remove(new Text("data"));
    MapWritable more = row(none, none, none);
    more.put(new Text("extra"), none);

    assertThat(
            read(
                file(
                    row(new IntWritable(70_000), none, none),
                    fewer,
                    more,
                    row(new Text("4"), none, none))))
        .containsExactly("4,,");
    assertThat(rejected)
        .extracting(BadRow::reason)
        .satisfiesExactly(
            reason -> assertThat(reason).contains("70000"),
            reason -> assertThat(reason).contains("no entry"),
            reason -> assertThat(reason).contains("\"extra\""));
  }

  @Test
  void aTableOfDocumentsStillGetsEachMapWhole() throws IOException {
    List<Column> documents =
        List.of(new Column("id", DataType.INT32), new Column("value", DataType.JSON));

    assertThat(format.schema(file(), Options.of(Map.of()), documents).names())
        .containsExactly("value");
  }
}
