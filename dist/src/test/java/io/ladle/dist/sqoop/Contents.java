package io.ladle.dist.sqoop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.dist.harness.InProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;

/** What a program downstream sees in a folder, read with no code of Ladle's. */
final class Contents {
  private Contents() {}

  /**
   * For each folder, the kinds of file in it and what they hold. Tasks cut a table at other places
   * than Sqoop's, so only the single file of one task gives its text, and others their sorted
   * lines.
   */
  static String of(Path root, boolean oneTask) throws IOException, SQLException {
    Map<Path, List<Path>> folders;
    try (Stream<Path> all = Files.walk(root)) {
      folders =
          all.filter(
                  file ->
                      file.getFileName().toString().matches("part-.*|[^.].*\\.parquet|_SUCCESS"))
              .sorted()
              .collect(Collectors.groupingBy(Path::getParent, TreeMap::new, Collectors.toList()));
    }
    StringBuilder text = new StringBuilder();
    for (Map.Entry<Path, List<Path>> folder : folders.entrySet()) {
      List<String> parts = new ArrayList<>();
      List<String> heads = new ArrayList<>();
      for (Path file : folder.getValue()) {
        String name = file.getFileName().toString();
        heads.add(name.endsWith(".parquet") ? "*.parquet" : name.replaceAll("\\d{5}", "N"));
        if (!name.equals("_SUCCESS")) {
          parts.add(read(file, heads));
        }
      }
      text.append(root.relativize(folder.getKey())).append(":\n");
      heads.stream().distinct().sorted().forEach(head -> text.append(head).append('\n'));
      if (oneTask && parts.size() == 1) {
        text.append(parts.get(0));
      } else {
        parts.stream()
            .flatMap(String::lines)
            .sorted()
            .forEach(line -> text.append(line).append('\n'));
      }
    }
    return text.toString();
  }

  private static String read(Path file, List<String> heads) throws IOException, SQLException {
    String name = file.toString();
    if (name.endsWith(".parquet")) {
      heads.addAll(
          InProcess.inDuckDb(
              "SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE FROM '%s')"
                  .formatted(file)));
      return InProcess.inDuckDb("SELECT t::varchar || chr(10) FROM '%s' t".formatted(file)).stream()
          .collect(Collectors.joining());
    }
    if (name.endsWith(".avro")) {
      return avro(file, heads);
    }
    if (Files.readString(file, ISO_8859_1).startsWith("SEQ")) {
      return records(file, heads);
    }
    try (InputStream raw = Files.newInputStream(file);
        InputStream in =
            name.endsWith(".gz")
                ? new GZIPInputStream(raw)
                : name.endsWith(".bz2") ? new BZip2CompressorInputStream(raw) : raw) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static String avro(Path file, List<String> heads) throws IOException {
    try (DataFileReader<Object> rows =
        new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      String codec = rows.getMetaString("avro.codec");
      heads.add(
          rows.getSchema().getFullName()
              + " "
              + (codec == null ? "null" : codec)
              + " "
              + rows.getSchema().getFields().stream()
                  .map(field -> field.name() + field.schema() + "=" + field.hasDefaultValue())
                  .toList());
      StringBuilder text = new StringBuilder();
      rows.forEach(row -> text.append(row).append('\n'));
      return text.toString();
    }
  }

  private static String records(Path file, List<String> heads) throws IOException {
    Configuration withoutTheGeneratedClass =
        new Configuration() {
          @Override
          public Class<?> getClassByName(String name) throws ClassNotFoundException {
            return name.contains(".") ? super.getClassByName(name) : Text.class;
          }
        };
    try (SequenceFile.Reader rows =
        new SequenceFile.Reader(
            withoutTheGeneratedClass,
            SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(file.toUri())))) {
      heads.add(rows.getKeyClassName() + " " + rows.getValueClassName());
      StringBuilder text = new StringBuilder();
      SequenceFile.ValueBytes value = rows.createValueBytes();
      for (DataOutputBuffer row = new DataOutputBuffer();
          rows.nextRaw(row, value) >= 0;
          row.reset()) {
        value.writeUncompressedBytes(row);
        text.append(HexFormat.of().formatHex(row.getData(), 0, row.getLength())).append('\n');
      }
      return text.toString();
    }
  }
}
