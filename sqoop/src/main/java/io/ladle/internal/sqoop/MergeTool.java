package io.ladle.internal.sqoop;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The tool {@code merge}: the old rows and then the new are merged into a hidden folder. */
final class MergeTool {
  private final Session session;
  private final Arguments arguments;
  private final Account account;

  MergeTool(Session session, Arguments arguments, Account account) {
    this.session = session;
    this.arguments = arguments;
    this.account = account;
  }

  /** The two jobs that merge into a folder. */
  List<Object> jobs(String folder) throws IOException {
    return List.of(job("onto", folder), job("new-data", folder));
  }

  private Map<String, Object> job(String flag, String folder) throws IOException {
    return job(flag, arguments.require(flag), folder, "merge");
  }

  private Map<String, Object> job(String flag, String from, String folder, String mode)
      throws IOException {
    Map<String, Object> source = StoredFiles.source(account, flag, from);
    String format = String.valueOf(source.get("format"));
    Map<String, Object> sink =
        new LinkedHashMap<>(
            ImmutableMap.of(
                "type",
                "file",
                "path",
                folder,
                "format",
                format,
                "mode",
                mode,
                "key",
                arguments.require("merge-key"),
                "fileNames",
                "hadoop"));
    if (format.equals("text") || format.equals("sequencefile")) {
      Manifest.Table stored =
          stored(flag)
              .or(() -> stored("new-data"))
              .or(() -> stored("onto"))
              .orElseGet(() -> fromFlags(format));
      source.putAll(stored.options());
      source.put("columns", stored.schema().names());
      Map<String, String> types = new LinkedHashMap<>();
      stored.columns().forEach(column -> types.put(column.name(), column.type()));
      source.put("types", types);
      sink.putAll(stored.options());
      if (format.equals("sequencefile")) {
        sink.put("recordClass", arguments.require("class-name"));
      }
    }
    sink.put("compression", format.equals("parquet") ? "snappy" : "none");
    return account.job(source, sink, Map.of("tasks", 1));
  }

  /** What Ladle stored with a folder that it wrote. */
  private Optional<Manifest.Table> stored(String flag) {
    try {
      Path path = Locations.qualify(arguments.require(flag), account.configuration());
      FileSystem fs = path.getFileSystem(account.configuration());
      return Locations.status(fs, path).filter(found -> found.isDirectory()).isPresent()
          ? DataFolder.read(fs, path).table()
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Text passes through unchanged if all its columns are taken for strings. */
  private Manifest.Table fromFlags(String format) {
    if (!format.equals("text") || !arguments.has("columns")) {
      throw new InvalidJobException(
          "--jar-file",
          "Ladle does not run the generated class, which alone knows these files' columns. Import the new data with Ladle; or for text, add --columns and the import's delimiter flags");
    }
    List<Manifest.Field> columns =
        arguments.names("columns").orElseThrow().stream()
            .map(name -> Manifest.Field.of(new Column(name, DataType.STRING)))
            .toList();
    return new Manifest.Table(
        format,
        Maps.transformValues(
            Maps.filterKeys(TextFlags.forWriting(arguments), key -> !key.equals("quoteAll")),
            String::valueOf),
        columns,
        List.of(),
        List.of());
  }

  void run() throws IOException {
    Path target = Locations.qualify(arguments.require("target-dir"), account.configuration());
    FileSystem fs = target.getFileSystem(account.configuration());
    // On S3, what a killed run left is no folder.
    if (Locations.isS3(target)
        ? !DataFolder.read(fs, target).committed(fs).isEmpty()
        : fs.exists(target)) {
      throw new InvalidJobException(
          "--target-dir", Locations.show(target) + " exists already; choose another");
    }
    Path draft = new Path(target.getParent(), "_merging-" + UUID.randomUUID());
    try {
      session.run(job("onto", draft.toString()));
      session.run(job("new-data", draft.toString()));
      if (Locations.isS3(target)) {
        // A rename would copy the files one by one.
        session.run(job("new-data", draft.toString(), target.toString(), "create"));
      } else if (fs.exists(target) || !fs.rename(draft, target)) {
        throw new IOException("cannot rename the merged files to " + Locations.show(target));
      }
    } finally {
      fs.delete(draft, true);
    }
  }
}
