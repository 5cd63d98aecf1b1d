package io.ladle.internal.format.orc;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Scalar;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;

/** Spreads the lists, maps or structs of one column over ORC's vectors. */
final class NestedFiller {
  /** Takes the reader's next value into a row of a vector. */
  @FunctionalInterface
  private interface Part {
    void take(int at);
  }

  private final NestedReader reader = new NestedReader();
  private final BiFunction<DataType, ColumnVector, VectorFiller> leaves;
  private final ColumnVector into;
  private final Part root;

  /** A filler that gets the fillers of its scalars from a function. */
  NestedFiller(
      DataType type, ColumnVector into, BiFunction<DataType, ColumnVector, VectorFiller> leaves) {
    this.into = into;
    this.leaves = leaves;
    root = part(type, into);
  }

  void fill(BytesVector from, int count) {
    for (int row = 0; row < count; row++) {
      if (from.isNull(row)) {
        markNull(into, row, true);
      } else {
        reader.open(from, row);
        root.take(row);
      }
    }
  }

  private Part part(DataType type, ColumnVector vector) {
    if (!type.isNested()) {
      return scalar(type, vector, reader::value);
    }
    Part content =
        type.kind() == DataType.Kind.STRUCT
            ? struct(type, (StructColumnVector) vector)
            : collection(type, (MultiValuedColumnVector) vector);
    return at -> {
      if (!markNull(vector, at, reader.takeNull())) {
        reader.enter();
        content.take(at);
      }
    };
  }

  private Part scalar(DataType type, ColumnVector vector, Consumer<Scalar> next) {
    Scalar value = new Scalar(type);
    VectorFiller filler = leaves.apply(type, vector);
    return at -> {
      next.accept(value);
      filler.fill(value.vector(), 1, at);
    };
  }

  private Part struct(DataType type, StructColumnVector struct) {
    Part[] fields = new Part[struct.fields.length];
    Arrays.setAll(fields, i -> part(type.members().get(i).type(), struct.fields[i]));
    return at -> {
      for (Part field : fields) {
        reader.field();
        field.take(at);
      }
      reader.leave();
    };
  }

  private Part collection(DataType type, MultiValuedColumnVector vector) {
    List<ColumnVector> children = OrcVectors.children(vector);
    DataType first = type.members().get(0).type();
    List<Part> entry =
        type.kind() == DataType.Kind.LIST
            ? List.of(part(first, children.get(0)))
            : List.of(
                scalar(first, children.get(0), reader::key),
                part(type.members().get(1).type(), children.get(1)));
    return at -> {
      vector.offsets[at] = vector.childCount;
      for (; reader.hasNext(); vector.childCount++) {
        for (int i = 0; i < entry.size(); i++) {
          if (vector.childCount == children.get(i).isNull.length) {
            children.get(i).ensureSize(Math.multiplyExact(vector.childCount, 2), true);
          }
          entry.get(i).take(vector.childCount);
        }
      }
      vector.lengths[at] = vector.childCount - vector.offsets[at];
    };
  }

  private static boolean markNull(ColumnVector vector, int at, boolean isNull) {
    vector.isNull[at] = isNull;
    vector.noNulls &= !isNull;
    return isNull;
  }
}
