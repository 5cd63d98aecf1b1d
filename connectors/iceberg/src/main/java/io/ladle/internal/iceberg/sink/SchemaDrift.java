package io.ladle.internal.iceberg.sink;

import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.internal.iceberg.data.IcebergTypes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Fits a table's columns to a run's. A new column or field is added, one that the run lacks stays
 * and may be NULL, and a type widens where Iceberg allows it.
 */
final class SchemaDrift {
  private final List<String> changes = new ArrayList<>();
  private final Predicate<NestedField> replaceable;
  private int lastId;

  /**
   * Starts from a table's highest field id.
   *
   * @param replaceable which columns may give way to new ones of another type, as no row stays
   */
  SchemaDrift(int lastId, Predicate<NestedField> replaceable) {
    this.lastId = lastId;
    this.replaceable = replaceable;
  }

  /** Whether a type is one that a number of no precision gets. Iceberg cannot widen it. */
  static boolean isWidestDecimal(DataType type) {
    return type.kind() == DataType.Kind.DECIMAL && type.precision() == DataType.MAX_DECIMAL_DIGITS;
  }

  /** What has changed, in words. */
  List<String> changes() {
    return changes;
  }

  /**
   * The table's columns after the run.
   *
   * @param input the run's columns, under the table's names
   * @param nullable those of them that must now take NULL
   * @throws IllegalArgumentException with a message for the user
   */
  List<NestedField> fit(
      List<NestedField> stored, List<DataType.Member> input, Set<String> nullable) {
    return fields("", stored, input).stream()
        .map(field -> nullable.contains(field.name()) ? optional("", field) : field)
        .toList();
  }

  private List<NestedField> fields(
      String path, List<NestedField> stored, List<DataType.Member> input) {
    ColumnNames names = new ColumnNames(stored.stream().map(NestedField::name).toList());
    Map<Integer, DataType> given = new HashMap<>();
    List<NestedField> added = new ArrayList<>();
    for (DataType.Member member : input) {
      int place = names.indexOf(member.name());
      boolean taken =
          place != ColumnNames.NONE
              && !stored.get(place).name().equals(member.name())
              && input.stream().anyMatch(other -> other.name().equals(stored.get(place).name()));
      if (place == ColumnNames.NONE || taken || given.putIfAbsent(place, member.type()) != null) {
        added.add(fresh(member.name(), member.type()));
        changes.add("adds " + path + member.name());
      }
    }
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : stored) {
      DataType type = given.get(fields.size());
      fields.add(type == null ? lacking(path, field) : kept(path, field, type));
    }
    fields.addAll(added);
    return fields;
  }

  private NestedField fresh(String name, DataType type) {
    return NestedField.optional(++lastId, name, IcebergTypes.forNew(type, () -> ++lastId));
  }

  /**
   * A file that lacks a column reads as its initial default, and one that lacks a field as NULL.
   */
  private NestedField lacking(String path, NestedField field) {
    if (!Objects.equals(field.writeDefault(), path.isEmpty() ? field.initialDefault() : null)) {
      throw new IllegalArgumentException(
          "the table's \"%s%s\" has a default that Ladle does not fill in; give the rows that column"
              .formatted(path, field.name()));
    }
    return field.writeDefault() == null ? optional(path, field) : field;
  }

  private NestedField optional(String path, NestedField field) {
    if (field.isRequired()) {
      changes.add("lets " + path + field.name() + " be NULL");
    }
    return field.asOptional();
  }

  private NestedField kept(String path, NestedField field, DataType input) {
    boolean mayReplace = path.isEmpty() && replaceable.test(field);
    if (mayReplace && !holds(field.type(), input)) {
      NestedField other = NestedField.from(fresh(field.name(), input)).withDoc(field.doc()).build();
      changes.add("makes %s %s".formatted(field.name(), other.type()));
      return other;
    }
    Type type = type(path + field.name(), field.type(), input);
    return type.equals(field.type()) ? field : NestedField.from(field).ofType(type).build();
  }

  /** Whether a type takes every value of another, once it is widened. */
  private static boolean holds(Type stored, DataType input) {
    try {
      DataType wide = IcebergTypes.of(new SchemaDrift(0, field -> false).type("", stored, input));
      return BatchConverter.isLossless(input, wide)
          || BatchConverter.isLossless(IcebergTypes.of(IcebergTypes.forNew(input, () -> 0)), wide);
    } catch (IllegalArgumentException never) {
      return false;
    }
  }

  private Type type(String path, Type stored, DataType input) {
    List<DataType.Member> parts = input.members();
    if (stored.isStructType() && input.kind() == DataType.Kind.STRUCT) {
      return StructType.of(fields(path + ".", stored.asStructType().fields(), parts));
    }
    if (stored instanceof Types.ListType list && input.kind() == DataType.Kind.LIST) {
      Type element = type(path + ".element", list.elementType(), parts.get(0).type());
      return list.isElementOptional()
          ? Types.ListType.ofOptional(list.elementId(), element)
          : Types.ListType.ofRequired(list.elementId(), element);
    }
    if (stored instanceof Types.MapType map && input.kind() == DataType.Kind.MAP) {
      Type key = type(path + ".key", map.keyType(), parts.get(0).type());
      Type value = type(path + ".value", map.valueType(), parts.get(1).type());
      return map.isValueOptional()
          ? Types.MapType.ofOptional(map.keyId(), map.valueId(), key, value)
          : Types.MapType.ofRequired(map.keyId(), map.valueId(), key, value);
    }
    Type own = input.isNested() ? stored : IcebergTypes.forNew(input, () -> 0);
    if (!own.equals(stored) && TypeUtil.isPromotionAllowed(stored, own.asPrimitiveType())) {
      changes.add("widens %s to %s".formatted(path, own));
      return own;
    }
    Optional<DataType> target = IcebergTypes.find(stored);
    if (target.isEmpty()
        || stored.typeId() == TypeID.FIXED
        || !arrivesExactly(input, target.get())) {
      throw new IllegalArgumentException(
          ("\"%s\" is %s, which the table's %s cannot become. Cast it with a transform, or rebuild"
                  + " the table with --full-refresh")
              .formatted(path, input, stored));
    }
    return stored;
  }

  /** Whether each value either stays what it is or is refused. As a number, "007" would be 7. */
  private static boolean arrivesExactly(DataType input, DataType target) {
    return BatchConverter.canConvert(input, target)
        && (input.kind() != DataType.Kind.STRING
            || EnumSet.of(DataType.Kind.STRING, DataType.Kind.UUID, DataType.Kind.TIME)
                .contains(target.kind()));
  }
}
