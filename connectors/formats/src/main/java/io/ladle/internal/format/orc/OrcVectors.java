package io.ladle.internal.format.orc;

import java.util.Arrays;
import java.util.List;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;

/** What ORC's vectors have in common. */
final class OrcVectors {
  private OrcVectors() {}

  /** The vectors of a type's parts, in the order of {@link OrcTypes#children}. */
  static List<ColumnVector> children(ColumnVector vector) {
    return switch (vector.type) {
      case LIST -> List.of(((ListColumnVector) vector).child);
      case MAP -> List.of(((MapColumnVector) vector).keys, ((MapColumnVector) vector).values);
      case STRUCT -> List.of(((StructColumnVector) vector).fields);
      case UNION -> List.of(((UnionColumnVector) vector).fields);
      default -> List.of();
    };
  }

  /** Where the library put a row that it read. */
  static int place(ColumnVector vector, int row) {
    // It sets every float, and takes 0.0 and -0.0 for a repeat.
    return vector.isRepeating && vector.type != ColumnVector.Type.DOUBLE ? 0 : row;
  }

  /** Whether a row that the library read is NULL. */
  static boolean isNull(ColumnVector vector, int row) {
    return !vector.noNulls && vector.isNull[vector.isRepeating ? 0 : row];
  }

  /**
   * Empties a vector whose filler marks every row as NULL or not. Unlike {@code reset}, this
   * allocates no buffer for strings, and lets go of the bytes that they point to.
   */
  static void clear(ColumnVector vector) {
    vector.noNulls = true;
    if (vector instanceof MultiValuedColumnVector collection) {
      collection.childCount = 0;
    } else if (vector instanceof BytesColumnVector bytes) {
      Arrays.fill(bytes.vector, null);
    }
    children(vector).forEach(OrcVectors::clear);
  }
}
