package io.ladle.internal.plan;

import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.position.Position;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A column as a position remembers it. It is a stored format.
 *
 * @param type its type, or nothing if the source has dropped it and the target still has it
 * @param key whether it is part of the source's primary key
 */
record DeliveredColumn(String name, Optional<DataType> type, boolean nullable, boolean key) {

  static List<DeliveredColumn> of(Schema schema) {
    return schema.columns().stream()
        .map(
            column ->
                new DeliveredColumn(
                    column.name(),
                    Optional.of(column.type()),
                    column.nullable(),
                    schema.key().contains(column.name())))
        .toList();
  }

  static DeliveredColumn dropped(String name) {
    return new DeliveredColumn(name, Optional.empty(), true, false);
  }

  /** Those of a position, unless a user has set it or an earlier release has stored it. */
  static Optional<List<DeliveredColumn>> in(Position position) {
    if (!(position.fields().get(Position.COLUMNS) instanceof List<?> stored)) {
      return Optional.empty();
    }
    List<DeliveredColumn> columns = new ArrayList<>();
    for (Object entry : stored) {
      if (entry instanceof Map<?, ?> fields) {
        columns.add(
            new DeliveredColumn(
                String.valueOf(fields.get("name")),
                Optional.ofNullable(fields.get("type"))
                    .map(type -> DataType.parse(type.toString())),
                !fields.containsKey("required"),
                fields.containsKey("key")));
      }
    }
    return Optional.of(columns);
  }

  Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", name);
    type.ifPresent(known -> fields.put("type", known.toString()));
    if (!nullable) {
      fields.put("required", true);
    }
    if (key) {
      fields.put("key", true);
    }
    return fields;
  }
}
