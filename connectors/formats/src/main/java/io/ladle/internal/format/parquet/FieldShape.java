package io.ladle.internal.format.parquet;

import io.ladle.api.data.DataType;
import java.util.List;

/**
 * What a field of a file's schema stands for, in whichever of Parquet's layouts it is stored.
 *
 * @param node the field, whose definition level tells a value from NULL
 * @param repeated for a list or a map, the field that repeats
 * @param parts a list's element, a map's key and value, or a struct's fields
 */
record FieldShape(
    Form form, SchemaNode node, boolean nullable, SchemaNode repeated, List<FieldShape> parts) {
  enum Form {
    SCALAR,
    LIST,
    MAP,
    STRUCT
  }

  static FieldShape of(SchemaNode field) {
    return field.isRepeated()
        ? new FieldShape(Form.LIST, field, false, field, List.of(occurrence(field)))
        : occurrence(field);
  }

  /** One occurrence of a field. A map whose keys nest is a list of pairs. */
  private static FieldShape occurrence(SchemaNode field) {
    boolean nullable = !field.isRepeated() && field.definition() > 0;
    if (field.isLeaf()) {
      return new FieldShape(Form.SCALAR, field, nullable, field, List.of());
    }
    SchemaNode first = field.children().get(0);
    if (field.isMapOfNames()) {
      return new FieldShape(Form.MAP, field, nullable, first, parts(first));
    }
    if (field.isList() && wrapsElement(field, first)) {
      return new FieldShape(Form.LIST, field, nullable, first, parts(first));
    }
    return field.isList() || field.isMap()
        ? new FieldShape(Form.LIST, field, nullable, first, List.of(occurrence(first)))
        : new FieldShape(Form.STRUCT, field, nullable, field, parts(field));
  }

  private static List<FieldShape> parts(SchemaNode group) {
    return group.children().stream().map(FieldShape::of).toList();
  }

  /** Parquet's rules for older lists, in which the repeated field is itself the element. */
  private static boolean wrapsElement(SchemaNode list, SchemaNode repeated) {
    return repeated.children().size() == 1
        && !repeated.children().get(0).isRepeated()
        && !repeated.name().equals("array")
        && !repeated.name().equals(list.name() + "_tuple");
  }

  DataType type(ReadTypes types) {
    List<DataType.Member> members =
        parts.stream()
            .map(part -> new DataType.Member(part.node().name(), part.type(types)))
            .toList();
    return switch (form) {
      case SCALAR -> types.of(node.element()).type();
      case LIST -> DataType.list(members.get(0).type());
      case MAP -> DataType.map(members.get(0).type(), members.get(1).type());
      case STRUCT -> DataType.struct(members);
    };
  }
}
