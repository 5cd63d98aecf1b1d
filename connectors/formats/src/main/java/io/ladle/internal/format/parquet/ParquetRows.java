package io.ladle.internal.format.parquet;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.Carriers;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.MarkedStream;
import io.ladle.internal.format.binary.RowSource;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the row groups of a range. Flat columns go a column at a time, and nested ones by row.
 */
final class ParquetRows implements RowSource {
  private static final int BATCH_BYTES = 1 << 20;

  private final MarkedStream in;
  private final Footer footer;
  private final List<SchemaNode> fields;
  private final List<FieldShape> shapes;
  private final List<Column> found = new ArrayList<>();
  private final Schema schema;
  private final int[] flat;
  private final int[] nested;
  private final List<SchemaNode> leafFields = new ArrayList<>();
  private final List<Decoding> decodings = new ArrayList<>();
  private final List<LeafReader> leaves = new ArrayList<>();
  private final Bytes stored = new Bytes();
  private @Nullable ParquetNestedReader assembler;
  private long position;
  private long groupEnd;

  ParquetRows(MarkedStream in, FileRange range, ReadTypes types) throws IOException {
    this.in = in;
    footer = Footer.read(in, range);
    fields = SchemaNode.parse(footer.elements());
    UnaryOperator<Decoding> calendar = footer.calendar();
    shapes = fields.stream().map(FieldShape::of).toList();
    for (FieldShape field : shapes) {
      found.add(new Column(field.node().name(), type(field, types), field.nullable(), null));
    }
    schema =
        StoredSchema.refine(
            found,
            footer.storedSchema(),
            type -> type.mapLeaves(leaf -> types.of(WrittenTypes.element(leaf)).type()));
    for (int i = 0; i < fields.size(); i++) {
      DataType type = schema.column(i).type();
      boolean typed = fields.get(i).isFlat() || type.isNested();
      Iterator<DataType> refined = type.leaves().iterator();
      for (SchemaNode leaf : fields.get(i).leaves().toList()) {
        Decoding decoding = calendar.apply(types.of(leaf.element()));
        leafFields.add(leaf);
        decodings.add(typed ? decoding.as(refined.next()) : decoding);
      }
    }
    flat = IntStream.range(0, fields.size()).filter(i -> fields.get(i).isFlat()).toArray();
    nested = IntStream.range(0, fields.size()).filter(i -> !fields.get(i).isFlat()).toArray();
  }

  /** What nests too deeply for a type, or has two fields of one name, is JSON. */
  private static DataType type(FieldShape field, ReadTypes types) {
    try {
      return field.type(types);
    } catch (IllegalArgumentException e) {
      return DataType.JSON;
    }
  }

  @Override
  public Optional<Carriers> carriers() {
    return Carriers.shownBy(found, schema, Set.of());
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public void fill(Batch batch, BadValues bad) throws IOException {
    if (position == groupEnd && !nextGroup(batch.capacity())) {
      return;
    }
    int count = (int) Math.min(batch.capacity(), groupEnd - position);
    for (int column : flat) {
      count = Math.min(count, leaf(column).ready());
    }
    while (count > 1 && flatBytes(count) > BATCH_BYTES) {
      count /= 2;
    }
    if (nested.length > 0) {
      count = fillNested(batch, count, bad);
    }
    for (int column : flat) {
      leaf(column).take(count, batch, column, bad);
    }
    for (int row = 0; row < count; row++) {
      batch.setPosition(row, ++position);
    }
    batch.setSize(count);
  }

  private LeafReader leaf(int column) {
    return leaves.get(fields.get(column).firstLeaf());
  }

  private long flatBytes(int count) {
    long bytes = 0;
    for (int column : flat) {
      bytes += leaf(column).bytes(count);
    }
    return bytes;
  }

  private int fillNested(Batch batch, int most, BadValues bad) throws IOException {
    if (assembler == null) {
      assembler = new ParquetNestedReader(leaves, decodings, batch.maxValueSize());
    }
    int row = 0;
    for (; row < most && !batch.isFull(); row++) {
      for (int column : nested) {
        assembler.take(shapes.get(column), batch, row, column, bad);
      }
    }
    return row;
  }

  private boolean nextGroup(int capacity) throws IOException {
    if (leaves.stream().anyMatch(LeafReader::hasMore)) {
      throw new IOException("a column has more values than its row group has rows");
    }
    leaves.clear();
    Footer.Group group = footer.nextGroup();
    if (group == null) {
      return false;
    }
    List<ColumnChunk> chunks = group.meta().getColumns();
    if (chunks.size() != leafFields.size()) {
      throw new IOException("a row group has other columns than the schema");
    }
    for (int i = 0; i < chunks.size(); i++) {
      ColumnMetaData chunk = chunks.get(i).getMeta_data();
      SchemaNode field = leafFields.get(i);
      if (chunk.getType() != field.element().getType()) {
        throw new IOException("\"" + field.name() + "\" has another type than in the schema");
      }
      PageReader pages = new PageReader(in, chunk, stored);
      leaves.add(new LeafReader(field, decodings.get(i), pages, chunk.getNum_values(), capacity));
    }
    position = group.rowsBefore();
    groupEnd = position + group.meta().getNum_rows();
    return true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
