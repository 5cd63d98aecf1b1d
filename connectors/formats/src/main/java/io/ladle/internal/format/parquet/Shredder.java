package io.ladle.internal.format.parquet;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.internal.format.binary.NotNull;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Takes one nested column's values apart into its stored columns, with their levels. */
final class Shredder {
  /** A part of the type, and the stored columns below it. */
  private record Node(DataType.Kind kind, List<Node> parts, List<Cells> cells) {}

  /** The cells that wait for one stored column's chunk. */
  private final class Cells {
    private final int leaf;
    private final TextForm form;
    private final Batch values;
    private final int[] definitions;
    private final int[] repetitions;
    private final int[] present;

    Cells(int leaf, DataType type) {
      this.leaf = leaf;
      form = TextForm.of(type);
      values = new Batch(Schema.of(new Column("value", type)), Long.MAX_VALUE);
      definitions = new int[values.capacity()];
      repetitions = new int[values.capacity()];
      present = new int[values.capacity()];
    }

    /** Ends a cell whose value or NULL has been set. */
    void end(int definition, int repetition) throws IOException {
      definitions[values.size()] = definition;
      repetitions[values.size()] = repetition;
      values.endRow();
      if (values.isFull()) {
        flush();
      }
    }

    void flush() throws IOException {
      chunks.get(leaf).add(values.vector(0), values.size(), present, definitions, repetitions);
      values.clear();
    }
  }

  private final List<ChunkWriter> chunks;
  private final boolean nullable;
  private final Node root;
  private final NestedReader in = new NestedReader();

  /** Writes to whichever chunks the list has at the time, from {@code firstLeaf} on. */
  Shredder(DataType carried, boolean nullable, List<ChunkWriter> chunks, int firstLeaf) {
    this.chunks = chunks;
    this.nullable = nullable;
    root = node(carried, firstLeaf);
  }

  private Node node(DataType type, int firstLeaf) {
    List<Node> parts = new ArrayList<>();
    List<Cells> cells = new ArrayList<>();
    for (DataType.Member member : type.members()) {
      Node part = node(member.type(), firstLeaf + cells.size());
      parts.add(part);
      cells.addAll(part.cells());
    }
    return new Node(
        type.kind(), parts, type.isNested() ? cells : List.of(new Cells(firstLeaf, type)));
  }

  void write(BytesVector vector, int count) throws IOException {
    for (int row = 0; row < count; row++) {
      if (!vector.isNull(row)) {
        in.open(vector, row);
        value(root, nullable ? 1 : 0, 0, 0);
      } else if (nullable) {
        absent(root, 0, 0);
      } else {
        throw NotNull.broken();
      }
    }
    for (Cells cells : root.cells()) {
      cells.flush();
      chunks.get(cells.leaf).endPageIfFull();
    }
  }

  private void member(Node node, int above, int repetition, int depth) throws IOException {
    if (in.takeNull()) {
      absent(node, above, repetition);
    } else {
      value(node, above + 1, repetition, depth);
    }
  }

  /**
   * Writes a value that is not NULL.
   *
   * @param repetition the level of the first cell in each of its stored columns
   * @param depth the number of lists and maps around it
   */
  private void value(Node node, int definition, int repetition, int depth) throws IOException {
    if (node.parts().isEmpty()) {
      Cells cells = node.cells().get(0);
      in.value(cells.form, cells.values.vector(0), cells.values.size());
      cells.end(definition, repetition);
      return;
    }
    in.enter();
    if (node.kind() == DataType.Kind.STRUCT) {
      for (Node field : node.parts()) {
        in.field();
        member(field, definition, repetition, depth);
      }
      in.leave();
    } else if (in.hasNext()) {
      entry(node, definition + 1, repetition, depth + 1);
      while (in.hasNext()) {
        entry(node, definition + 1, depth + 1, depth + 1);
      }
    } else {
      absent(node, definition, repetition);
    }
  }

  private void entry(Node node, int definition, int repetition, int depth) throws IOException {
    if (node.kind() == DataType.Kind.MAP) {
      Cells keys = node.cells().get(0);
      in.key(keys.form, keys.values.vector(0), keys.values.size());
      keys.end(definition, repetition);
    }
    member(node.parts().get(node.parts().size() - 1), definition, repetition, depth);
  }

  private void absent(Node node, int definition, int repetition) throws IOException {
    for (Cells cells : node.cells()) {
      cells.values.vector(0).setNull(cells.values.size());
      cells.end(definition, repetition);
    }
  }
}
