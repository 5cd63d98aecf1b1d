package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.option.Options;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** The files of a folder that another program wrote, for all of which the first one speaks. */
record ForeignFiles(StoredFile first) {

  private static final int MICRO_DIGITS = 6;

  /** Those of a folder, if it has data and no manifest that describes it. */
  static Optional<ForeignFiles> of(DataFolder folder, FileSystem fs, Configuration configuration)
      throws IOException {
    if (folder.table().isPresent()) {
      return Optional.empty();
    }
    return folder.committed(fs).values().stream()
        .filter(file -> file.isFile() && file.getLen() > 0)
        .findFirst()
        .map(
            file -> new ForeignFiles(new StoredFile(configuration, file.getPath(), file.getLen())));
  }

  /**
   * Their columns, as a manifest would list them. What they do not say comes from the new files:
   * the types of text, and the columns that name folders.
   */
  Schema columns(Format format, Manifest.Table added) throws IOException {
    Schema wanted = added.fileSchema();
    Options keys = Options.of(added.options());
    List<Column> found = read(format, keys, wanted);
    // Parquet's old INT96 does not say whether it is a wall clock or an instant.
    List<Column> asInstants = read(format, keys.with("int96", "instant(6)"), wanted);
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      int index = wanted.names().indexOf(found.get(i).name());
      if (index >= 0 && format.magic().isEmpty()) {
        columns.add(wanted.column(index));
      } else {
        Column column =
            (index >= 0 && hasInstant(wanted.column(index)) ? asInstants : found).get(i);
        columns.add(column.withType(column.type().mapLeaves(ForeignFiles::asWritten)));
      }
    }
    for (Column column : added.schema().columns()) {
      if (added.partitionBy().contains(column.name())) {
        if (columns.stream().anyMatch(own -> own.name().equals(column.name()))) {
          throw new LadleException(
              "cannot append beside %s: it holds the column \"%s\", which new files would have only in their folders' names; write elsewhere"
                  .formatted(Locations.show(first.path()), column.name()));
        }
        columns.add(column);
      }
    }
    return new Schema(columns, List.of());
  }

  private List<Column> read(Format format, Options keys, Schema wanted) throws IOException {

    return StoredFile.naming(
            "cannot append beside " + Locations.show(first.path()),
            () -> format.schema(first, keys, wanted.columns()))
        .columns();
  }

  private static boolean hasInstant(Column column) {
    return column.type().leaves().stream().anyMatch(leaf -> leaf.kind() == Kind.INSTANT);
  }

  /** Ladle writes no unit coarser than the microsecond, and each file names its own. */
  private static DataType asWritten(DataType leaf) {
    return leaf.hasTicks() && leaf.scale() < MICRO_DIGITS
        ? new DataType(leaf.kind(), 0, MICRO_DIGITS)
        : leaf;
  }
}
