package io.ladle.internal.format.orc;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedWriter;
import io.ladle.api.data.Scalar;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;

/** Gathers the lists, maps, structs or unions of one column from ORC's vectors. */
final class OrcNestedReader implements VectorReader {
  /** Writes the value of a vector's row. */
  @FunctionalInterface
  private interface Part {
    void write(int row);
  }

  private final NestedWriter json;
  private final OrcTimes times;
  private final Part root;

  OrcNestedReader(DataType type, ColumnVector vector, OrcTimes times, long maxValueSize) {
    this.times = times;
    json = new NestedWriter(maxValueSize);
    root = part(type, vector);
  }

  @Override
  public void read(int place, io.ladle.api.data.ColumnVector into, int row) {
    json.clear();
    root.write(place);
    json.finish((BytesVector) into, row);
  }

  private Part part(DataType type, ColumnVector vector) {
    List<ColumnVector> children = OrcVectors.children(vector);
    Part content =
        switch (vector.type) {
          case LIST -> list((ListColumnVector) vector, part(member(type, 0), children.get(0)));
          case MAP ->
              type.kind() == DataType.Kind.MAP
                  ? map(type, (MapColumnVector) vector)
                  : list((MapColumnVector) vector, struct(member(type, 0), children));
          // The members that a union's row does not use are NULL.
          case STRUCT, UNION -> struct(type, children);
          default -> null;
        };
    if (content == null) {
      return scalar(type, vector, json::value);
    }
    return row -> {
      if (OrcVectors.isNull(vector, row)) {
        json.writeNull();
      } else {
        content.write(OrcVectors.place(vector, row));
      }
    };
  }

  private Part scalar(DataType type, ColumnVector vector, Consumer<Scalar> write) {
    Scalar value = new Scalar(type);
    VectorReader reader = VectorReader.ofScalars(type, vector, times);
    return row -> {
      if (OrcVectors.isNull(vector, row)) {
        value.cleared().setNull(0);
      } else {
        reader.read(OrcVectors.place(vector, row), value.cleared(), 0);
      }
      write.accept(value);
    };
  }

  private Part struct(DataType type, List<ColumnVector> children) {
    Part[] fields = new Part[children.size()];
    Arrays.setAll(fields, i -> part(member(type, i), children.get(i)));
    return row -> {
      json.startObject();
      for (int i = 0; i < fields.length; i++) {
        json.field(type.members().get(i).name());
        fields[i].write(row);
      }
      json.endObject();
    };
  }

  private Part list(MultiValuedColumnVector vector, Part element) {
    return row -> {
      json.startList();
      each(vector, row, element);
      json.endList();
    };
  }

  private Part map(DataType type, MapColumnVector vector) {
    Part key = scalar(member(type, 0), vector.keys, json::key);
    Part value = part(member(type, 1), vector.values);
    Part entry =
        child -> {
          key.write(child);
          value.write(child);
        };
    return row -> {
      json.startObject();
      each(vector, row, entry);
      json.endObject();
    };
  }

  private static void each(MultiValuedColumnVector vector, int row, Part entry) {
    for (int i = 0; i < vector.lengths[row]; i++) {
      entry.write(Math.toIntExact(vector.offsets[row] + i));
    }
  }

  private static DataType member(DataType type, int index) {
    return type.members().get(index).type();
  }
}
