package io.ladle.internal.iceberg.data;

import io.ladle.api.condition.Condition;
import io.ladle.api.condition.ConditionParser;
import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;

/** A condition on a table's columns, in the language of the {@code filter} transform. */
public final class RowFilter {
  private final String text;

  /** The columns, by the names that the condition has for them. */
  private final Map<String, NestedField> named = new LinkedHashMap<>();

  private final List<NestedField> fields;
  private final Condition ofBounds;
  private final Batch bounds;

  /**
   * Reads a condition.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public RowFilter(String text, List<NestedField> columns) {
    this.text = text;
    List<NestedField> known =
        columns.stream().filter(field -> IcebergTypes.find(field.type()).isPresent()).toList();
    Schema schema = IcebergTypes.schema(known);
    ConditionParser.parse(
        text,
        schema,
        name -> {
          int place = ColumnNames.require(name, schema.names(), "columns");
          named.put(name, known.get(place));
          return place;
        });
    fields = named.values().stream().distinct().toList();
    ofBounds = condition(fields);
    bounds = new Batch(IcebergTypes.schema(fields), Long.MAX_VALUE);
  }

  /** The columns that it looks at. */
  public List<NestedField> fields() {
    return fields;
  }

  /** The test for batches of some columns, among which are its own. */
  public RowTest on(List<NestedField> columns) {
    Condition condition = condition(columns);
    return (batch, row) -> condition.test(batch, row) == Condition.Truth.TRUE;
  }

  private Condition condition(List<NestedField> columns) {
    List<Integer> ids = columns.stream().map(NestedField::fieldId).toList();
    return ConditionParser.parse(
        text,
        IcebergTypes.schema(columns),
        name -> ids.indexOf(Objects.requireNonNull(named.get(name)).fieldId()));
  }

  /** Whether a file may have a row that meets it, to judge by its bounds. */
  public boolean mayHoldIn(DataFile file) {
    bounds.clear();
    for (int i = 0; i < fields.size(); i++) {
      NestedField field = fields.get(i);
      ColumnVector ends = bounds.vector(i);
      IcebergValues.set(field.type(), IcebergValues.bound(file.lowerBounds(), field), ends, 0);
      IcebergValues.set(field.type(), IcebergValues.bound(file.upperBounds(), field), ends, 1);
    }
    return ofBounds.mayHoldWithin(bounds);
  }
}
