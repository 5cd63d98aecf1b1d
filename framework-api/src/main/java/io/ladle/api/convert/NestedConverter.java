package io.ladle.api.convert;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Member;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.NestedWriter;
import io.ladle.api.data.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts each value within a list, map or struct as it would a column's. Its text alone would not
 * do: that of a float32 is another number to a float64. The shape stays as it is.
 */
final class NestedConverter {
  private sealed interface Part permits Leaf, Branch {}

  private record Leaf(Scalar from, ValueConverter converter, Scalar to) implements Part {
    Scalar converted() {
      converter.convert(from.vector(), 0, to.cleared(), 0);
      return to;
    }
  }

  private record Branch(DataType type, List<Part> parts) implements Part {}

  private final Part root;
  private final Scalar result;
  private final NestedReader in = new NestedReader();
  private final NestedWriter out = new NestedWriter(Long.MAX_VALUE);

  NestedConverter(Column from, DataType to) {
    root = part(from.type(), from.origin(), to);
    result = new Scalar(DataType.STRING);
  }

  private static Part part(DataType from, Column.@Nullable Origin origin, DataType to) {
    if (!from.isNested() || !to.isNested()) {
      return new Leaf(
          new Scalar(from),
          new ValueConverter(new Column("value", from, true, origin), to),
          new Scalar(to));
    }
    ColumnNames names = new ColumnNames(to.members().stream().map(Member::name).toList());
    return new Branch(
        from,
        from.members().stream()
            .map(
                own -> part(own.type(), origin, to.members().get(names.indexOf(own.name())).type()))
            .toList());
  }

  /** A vector whose row 0 has the JSON of a row that is not NULL, until the next call. */
  BytesVector convert(BytesVector values, int row) {
    in.open(values, row);
    out.clear();
    value(root);
    BytesVector json = (BytesVector) result.cleared();
    out.finish(json, 0);
    return json;
  }

  private void value(Part part) {
    if (in.takeNull()) {
      out.writeNull();
    } else if (part instanceof Leaf leaf) {
      in.value(leaf.from());
      out.value(leaf.converted());
    } else {
      nested((Branch) part);
    }
  }

  private void nested(Branch branch) {
    List<Part> parts = branch.parts();
    in.enter();
    switch (branch.type().kind()) {
      case LIST -> {
        out.startList();
        while (in.hasNext()) {
          value(parts.get(0));
        }
        out.endList();
      }
      case MAP -> {
        Leaf key = (Leaf) parts.get(0);
        out.startObject();
        while (in.hasNext()) {
          in.key(key.from());
          out.key(key.converted());
          value(parts.get(1));
        }
        out.endObject();
      }
      default -> {
        out.startObject();
        for (int i = 0; i < parts.size(); i++) {
          in.field();
          out.field(branch.type().members().get(i).name());
          value(parts.get(i));
        }
        in.leave();
        out.endObject();
      }
    }
  }
}
