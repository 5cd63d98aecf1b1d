package io.ladle.internal.format.parquet;

import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.internal.format.binary.Carriers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** The schema of a new file, depth first, and the columns in which it stores values. */
final class WrittenSchema {
  /**
   * One stored column.
   *
   * @param type the type that carries its values
   * @param definition the level of a value that is not NULL
   * @param repetition the number of lists and maps around it
   */
  record Leaf(List<String> path, DataType type, Type physical, int definition, int repetition) {}

  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();
  private final List<SchemaElement> fields = new ArrayList<>();

  /** With ids, there is one for each column and each member of a nested type, depth first. */
  WrittenSchema(Schema schema, Carriers carriers, List<Integer> ids) {
    elements.add(new SchemaElement("schema").setNum_children(schema.size()));
    for (Column column : schema.columns()) {
      add(List.of(column.name()), carriers.of(column.type()), column.nullable(), 0, 0);
    }
    if (!ids.isEmpty() && ids.size() != fields.size()) {
      throw new LadleException(
          "\"fieldIds\" has %d numbers, and there are %d fields"
              .formatted(ids.size(), fields.size()));
    }
    for (int i = 0; i < ids.size(); i++) {
      fields.get(i).setField_id(ids.get(i));
    }
  }

  List<SchemaElement> elements() {
    return elements;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  private void add(List<String> path, DataType type, boolean nullable, int above, int repetition) {
    SchemaElement element =
        WrittenTypes.element(type)
            .setName(path.get(path.size() - 1))
            .setRepetition_type(
                nullable ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    elements.add(element);
    fields.add(element);
    int definition = above + (nullable ? 1 : 0);
    if (!type.isNested()) {
      leaves.add(new Leaf(path, type, element.getType(), definition, repetition));
    } else if (type.kind() == DataType.Kind.STRUCT) {
      for (DataType.Member field : type.members()) {
        add(below(path, field.name()), field.type(), true, definition, repetition);
      }
    } else {
      String entry = type.kind() == DataType.Kind.LIST ? "list" : "key_value";
      elements.add(
          new SchemaElement(entry)
              .setRepetition_type(FieldRepetitionType.REPEATED)
              .setNum_children(type.members().size()));
      for (DataType.Member part : type.members()) {
        List<String> inner = below(below(path, entry), part.name());
        add(inner, part.type(), !part.name().equals("key"), definition + 1, repetition + 1);
      }
    }
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
