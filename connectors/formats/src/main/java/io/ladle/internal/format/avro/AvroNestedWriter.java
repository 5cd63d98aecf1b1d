package io.ladle.internal.format.avro;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Scalar;
import io.ladle.internal.format.binary.Carriers;
import java.io.IOException;
import java.util.List;
import org.apache.avro.io.Encoder;

/** Writes the values of a nested type, or of a part of one. A map's keys are their text. */
final class AvroNestedWriter {
  private final DataType.Kind kind;
  private final NestedReader in;
  private final List<AvroNestedWriter> parts;
  private final Scalar scalar;
  private final ScalarWriter writer;

  AvroNestedWriter(DataType type, Carriers carriers) {
    this(type, carriers, new NestedReader());
  }

  private AvroNestedWriter(DataType type, Carriers carriers, NestedReader in) {
    this.in = in;
    kind = type.kind();
    parts =
        type.members().stream()
            .map(member -> new AvroNestedWriter(member.type(), carriers, in))
            .toList();
    DataType own = type.isNested() ? DataType.STRING : type;
    scalar = new Scalar(own);
    writer = new ScalarWriter(own, carriers);
  }

  /** Writes a row that is not NULL. */
  void write(BytesVector vector, int row, Encoder out) throws IOException {
    in.open(vector, row);
    value(out);
  }

  private void member(Encoder out) throws IOException {
    boolean absent = in.takeNull();
    out.writeIndex(absent ? 0 : 1);
    if (!absent) {
      value(out);
    }
  }

  private void value(Encoder out) throws IOException {
    switch (kind) {
      case STRUCT -> {
        in.enter();
        for (AvroNestedWriter field : parts) {
          in.field();
          field.member(out);
        }
        in.leave();
      }
      case LIST, MAP -> {
        // In binary, both are a block of counted entries, and then a count of 0.
        out.setItemCount(in.count());
        for (in.enter(); in.hasNext(); ) {
          if (kind == DataType.Kind.MAP) {
            in.key(scalar);
            writer.write(scalar.vector(), 0, out);
          }
          parts.get(parts.size() - 1).member(out);
        }
        out.writeArrayEnd();
      }
      default -> {
        in.value(scalar);
        writer.write(scalar.vector(), 0, out);
      }
    }
  }
}
