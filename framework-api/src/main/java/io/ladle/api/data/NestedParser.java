package io.ladle.api.data;

import java.util.Arrays;
import java.util.List;

/**
 * Turns any JSON of a nested type's shape into the one spelling that a vector holds. A struct's
 * fields may come in any order, and those that are left out are NULL.
 */
final class NestedParser {
  /** A part of the type. Only one that does not nest has a scalar that is used. */
  private record Part(DataType type, Scalar scalar, List<Part> parts, ColumnNames names) {
    static Part of(DataType type) {
      return new Part(
          type,
          new Scalar(type),
          type.members().stream().map(member -> of(member.type())).toList(),
          new ColumnNames(type.members().stream().map(DataType.Member::name).toList()));
    }
  }

  private final Part root;
  private final NestedReader in = new NestedReader();
  private final NestedWriter out = new NestedWriter(Long.MAX_VALUE);

  NestedParser(DataType type) {
    root = Part.of(type);
  }

  void parse(byte[] text, int from, int to, BytesVector into, int row) {
    JsonSyntax.check(text, from, to);
    in.open(text, from, to);
    out.clear();
    nested(root);
    out.finish(into, row);
  }

  private void value(Part part) {
    if (in.takeNull()) {
      out.writeNull();
    } else if (part.type().isNested()) {
      nested(part);
    } else if ((in.peek() == '[' || in.peek() == '{') && !part.type().isJson()) {
      throw in.refuse("is not a " + part.type());
    } else {
      in.value(part.scalar());
      out.value(part.scalar());
    }
  }

  private void nested(Part part) {
    DataType.Kind kind = part.type().kind();
    if (in.peek() != (kind == DataType.Kind.LIST ? '[' : '{')) {
      throw in.refuse("is not a " + part.type());
    }
    switch (kind) {
      case LIST -> {
        out.startList();
        for (in.enter(); in.hasNext(); ) {
          value(part.parts().get(0));
        }
        out.endList();
      }
      case MAP -> {
        Scalar key = part.parts().get(0).scalar();
        out.startObject();
        for (in.enter(); in.hasNext(); ) {
          in.key(key);
          out.key(key);
          value(part.parts().get(1));
        }
        out.endObject();
      }
      default -> struct(part);
    }
  }

  private void struct(Part part) {
    int[] starts = findFields(part);
    int after = in.offset();
    out.startObject();
    for (int i = 0; i < starts.length; i++) {
      out.field(part.type().members().get(i).name());
      if (starts[i] < 0) {
        out.writeNull();
      } else {
        in.seek(starts[i]);
        value(part.parts().get(i));
      }
    }
    out.endObject();
    in.seek(after);
  }

  /** Passes an object, and gives the offset of each field's value, or -1. */
  private int[] findFields(Part part) {
    int start = in.offset();
    int[] starts = new int[part.parts().size()];
    Arrays.fill(starts, -1);
    for (in.enter(); in.hasNext(); in.skip()) {
      String name = in.memberName();
      int field = part.names().indexOf(name);
      if (field < 0 || starts[field] >= 0) {
        in.seek(start);
        throw in.refuse(
            "has the field %s%s"
                .formatted(
                    Excerpts.quote(name),
                    field < 0 ? ", which " + part.type() + " lacks" : " twice"));
      }
      starts[field] = in.offset();
    }
    return starts;
  }
}
