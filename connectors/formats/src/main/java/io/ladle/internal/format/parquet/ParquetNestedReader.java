package io.ladle.internal.format.parquet;

import io.ladle.api.data.Batch;
import io.ladle.api.data.NestedWriter;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.ValueException;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.JsonCell;
import java.io.IOException;
import java.util.List;

/** Puts the lists, maps and structs of one row group together from their columns. */
final class ParquetNestedReader {
  private final List<LeafReader> leaves;
  private final List<Scalar> scalars;
  private final JsonCell cell;
  private final NestedWriter json;

  ParquetNestedReader(List<LeafReader> leaves, List<Decoding> decodings, long limit) {
    this.leaves = leaves;
    scalars = decodings.stream().map(decoding -> new Scalar(decoding.type())).toList();
    cell = new JsonCell(limit);
    json = cell.json();
  }

  /** Moves a top-level field's next value into a batch. */
  void take(FieldShape field, Batch batch, int row, int column, BadValues bad) throws IOException {
    if (field.nullable() && skipIfAbsent(field.node())) {
      batch.vector(column).setNull(row);
      return;
    }
    try {
      value(field);
    } catch (ValueException e) {
      throw e.inColumn(field.node().name());
    }
    cell.end(batch, row, column, bad);
  }

  private boolean skipIfAbsent(SchemaNode field) throws IOException {
    if (leaves.get(field.firstLeaf()).definition() >= field.definition()) {
      return false;
    }
    for (int leaf = field.firstLeaf(); leaf < field.endLeaf(); leaf++) {
      leaves.get(leaf).skip();
    }
    return true;
  }

  private void member(FieldShape field) throws IOException {
    if (field.nullable() && skipIfAbsent(field.node())) {
      json.writeNull();
    } else {
      value(field);
    }
  }

  private void value(FieldShape field) throws IOException {
    switch (field.form()) {
      case SCALAR -> json.value(scalar(field.node()));
      case LIST -> {
        json.startList();
        for (boolean more = !skipIfAbsent(field.repeated()); more; more = repeats(field)) {
          member(field.parts().get(0));
        }
        json.endList();
      }
      case MAP -> {
        json.startObject();
        for (boolean more = !skipIfAbsent(field.repeated()); more; more = repeats(field)) {
          key(field.parts().get(0).node());
          member(field.parts().get(1));
        }
        json.endObject();
      }
      case STRUCT -> {
        json.startObject();
        for (FieldShape part : field.parts()) {
          json.field(part.node().name());
          member(part);
        }
        json.endObject();
      }
    }
  }

  private boolean repeats(FieldShape field) throws IOException {
    LeafReader first = leaves.get(field.node().firstLeaf());
    return first.hasMore() && first.repetition() == field.repeated().repetition();
  }

  private void key(SchemaNode field) throws IOException {
    Scalar key = skipIfAbsent(field) ? null : scalar(field);
    if (key == null || key.vector().isNull(0)) {
      cell.spoil(new ValueException("a map has a NULL key"));
    } else {
      json.key(key);
    }
  }

  private Scalar scalar(SchemaNode field) throws IOException {
    LeafReader leaf = leaves.get(field.firstLeaf());
    if (leaf.definition() != field.definition()) {
      throw new IOException("the levels of \"" + field.name() + "\" do not fit its parent's");
    }
    Scalar scalar = scalars.get(field.firstLeaf());
    try {
      leaf.take(scalar.cleared(), 0);
    } catch (ValueException e) {
      cell.spoil(e);
      scalar.vector().setNull(0);
    }
    return scalar;
  }
}
