package io.ladle.internal.iceberg.sink;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Scalar;
import io.ladle.internal.iceberg.data.IcebergTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Finds a NULL within a nested value where its table allows none. */
final class RequiredParts {
  private final NestedReader reader = new NestedReader();
  private final Map<Type, Scalar> scalars = new HashMap<>();

  /** Whether a type has such a place. */
  static boolean areIn(Type type) {
    if (type instanceof Types.MapType map) {
      return map.isValueRequired() || areIn(map.valueType());
    }
    return type.isNestedType()
        && type.asNestedType().fields().stream()
            .anyMatch(part -> part.isRequired() || areIn(part.type()));
  }

  boolean lacksAny(NestedField column, BytesVector values, int row) {
    if (values.isNull(row)) {
      return false;
    }
    reader.open(values, row);
    return lacks(column);
  }

  private boolean lacks(NestedField field) {
    if (reader.takeNull()) {
      return field.isRequired();
    }
    Type type = field.type();
    if (type.isPrimitiveType()) {
      reader.value(scalar(type));
      return false;
    }
    List<NestedField> parts = type.asNestedType().fields();
    reader.enter();
    if (type.isStructType()) {
      for (NestedField part : parts) {
        reader.field();
        if (lacks(part)) {
          return true;
        }
      }
      reader.leave();
      return false;
    }
    while (reader.hasNext()) {
      if (type.isMapType()) {
        reader.key(scalar(parts.get(0).type()));
      }
      if (lacks(parts.get(parts.size() - 1))) {
        return true;
      }
    }
    return false;
  }

  private Scalar scalar(Type type) {
    return scalars.computeIfAbsent(type, flat -> new Scalar(IcebergTypes.of(flat)));
  }
}
