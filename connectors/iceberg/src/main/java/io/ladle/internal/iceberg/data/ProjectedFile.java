package io.ladle.internal.iceberg.data;

import io.ladle.api.LadleException;
import io.ladle.api.format.SeekableStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file as a table means it. Iceberg knows a column by its id, and a format by its name;
 * so this is the file's bytes followed by another footer, which lists just the wanted columns, in
 * their order and under today's names.
 */
final class ProjectedFile implements io.ladle.api.format.InputFile {
  private final InputFile stored;
  private final List<String> found;
  private final byte[] footer;

  /**
   * A view of some columns. If the file has none of them, it shows another, to count the rows by.
   *
   * @param mapping the ids of the fields that have none, as in a file that was imported
   */
  ProjectedFile(InputFile stored, List<NestedField> wanted, @Nullable MappedFields mapping)
      throws IOException {
    this.stored = stored;
    FileMetaData meta = Footers.read(stored);
    FileField root = FileField.of(meta);
    if (mapping == null && root.all().noneMatch(field -> field.element().isSetField_id())) {
      throw new LadleException(
          stored.location() + " has no field ids, and its table has no name mapping");
    }
    List<FileField> columns = members(root, wanted, mapping);
    found = columns.stream().map(column -> column.element().getName()).toList();
    List<FileField> shown =
        root.with(columns.isEmpty() ? root.children().subList(0, 1) : columns).all().toList();
    for (RowGroup group : meta.getRow_groups()) {
      List<ColumnChunk> chunks = group.getColumns();
      group.setColumns(
          shown.stream()
              .filter(field -> field.children().isEmpty())
              .map(field -> chunks.get(field.chunk()))
              .toList());
    }
    meta.setSchema(shown.stream().map(FileField::element).toList());
    meta.unsetColumn_orders();
    // What a writer says there of types and calendars does not hold in a table.
    meta.unsetKey_value_metadata();
    footer = Footers.write(meta);
  }

  /** The names of the wanted columns that the file has. */
  List<String> found() {
    return found;
  }

  private List<FileField> members(
      FileField group, List<NestedField> wanted, @Nullable MappedFields mapping) {
    Map<Integer, FileField> byId = new HashMap<>();
    for (FileField child : group.children()) {
      SchemaElement element = child.element();
      if (element.isSetField_id()) {
        byId.put(element.getField_id(), child);
      } else if (mapping != null && mapping.id(element.getName()) != null) {
        byId.put(mapping.id(element.getName()), child);
      }
    }
    return wanted.stream()
        .filter(field -> byId.containsKey(field.fieldId()))
        .map(
            field ->
                fit(Objects.requireNonNull(byId.get(field.fieldId())), field, mapping)
                    .named(field.name()))
        .toList();
  }

  private FileField fit(FileField node, NestedField field, @Nullable MappedFields around) {
    if (!field.type().isNestedType()) {
      return node;
    }
    MappedField mapped = around == null ? null : around.field(field.fieldId());
    MappedFields mapping = mapped == null ? null : mapped.nestedMapping();
    List<NestedField> parts = field.type().asNestedType().fields();
    if (field.type().isStructType()) {
      List<FileField> members = members(node, parts, mapping);
      List<String> there = members.stream().map(member -> member.element().getName()).toList();
      if (members.isEmpty()
          || parts.stream()
              .anyMatch(part -> part.initialDefault() != null && !there.contains(part.name()))) {
        throw new LadleException(
            "%s lacks fields of \"%s\" that Ladle cannot fill in; rewrite the table's data files"
                .formatted(stored.location(), field.name()));
      }
      return node.with(members);
    }
    FileField entry = node.children().get(0);
    String name = entry.element().getName();
    // Old writers repeat a list's element itself.
    boolean bare =
        field.type().isListType()
            && (entry.children().size() != 1 || name.equals("array") || name.endsWith("_tuple"));
    return node.with(
        List.of(
            bare
                ? fit(entry, parts.get(0), mapping).named("array")
                : entry.with(
                    IntStream.range(0, parts.size())
                        .mapToObj(i -> fit(entry.children().get(i), parts.get(i), mapping))
                        .toList())));
  }

  @Override
  public String name() {
    return new Path(stored.location()).getName();
  }

  @Override
  public long length() {
    return stored.getLength() + footer.length;
  }

  @Override
  public SeekableStream open() {
    SeekableInputStream in = stored.newStream();
    long end = stored.getLength();
    return new SeekableStream() {
      private long position;

      @Override
      public long position() {
        return position;
      }

      @Override
      public void seek(long to) {
        position = to;
      }

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count;
        if (position < end) {
          if (in.getPos() != position) {
            in.seek(position);
          }
          count = in.read(into, offset, (int) Math.min(length, end - position));
        } else {
          count =
              new ByteArrayInputStream(footer, (int) (position - end), footer.length)
                  .read(into, offset, length);
        }
        position += Math.max(0, count);
        return count;
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
