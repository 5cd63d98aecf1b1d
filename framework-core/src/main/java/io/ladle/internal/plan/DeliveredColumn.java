package io.ladle.internal.plan;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.position.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A column as a position remembers it. It is a stored format.
 *
 * @param key whether it is part of the source's primary key
 * @param dropped whether only the target still has it
 */
record DeliveredColumn(String name, DataType type, boolean nullable, boolean key, boolean dropped) {

  static DeliveredColumn of(Column column, Schema rows) {
    return new DeliveredColumn(
        column.name(),
        column.type(),
        column.nullable(),
        rows.key().contains(column.name()),
        !rows.names().contains(column.name()));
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
                DataType.parse(String.valueOf(fields.get("type"))),
                !fields.containsKey("required"),
                fields.containsKey("key"),
                fields.containsKey("dropped")));
      }
    }
    return Optional.of(columns);
  }

  Map<String, Object> fields() {
    Map<String, Object> fields =
        new TreeMap<>(Map.of("required", !nullable, "key", key, "dropped", dropped));
    fields.values().removeIf(Boolean.FALSE::equals);
    fields.put("name", name);
    fields.put("type", type.toString());
    return fields;
  }
}
