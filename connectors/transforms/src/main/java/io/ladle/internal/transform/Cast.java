package io.ladle.internal.transform;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Converts columns as a sink would: a value that the new type cannot hold makes a bad row. */
public final class Cast extends NamedTransform {
  private static final Option<Map<String, String>> COLUMNS =
      Binding.columnMap("An object from each column's name to its new type.");

  public Cast() {
    super("cast", "Gives columns other types, exactly or not at all", COLUMNS);
  }

  @Override
  public void check(Options options, Problems problems) {
    TypeOverrides.check(COLUMNS, options, problems);
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Column> columns = new ArrayList<>(input.columns());
    Set<String> named = new HashSet<>();
    options
        .get(COLUMNS)
        .forEach(
            (name, spelling) -> {
              String key = COLUMNS.name() + "." + name;
              DataType type = DataType.parse(spelling);
              binding
                  .column(key, name)
                  .ifPresent(
                      i -> {
                        Column was = input.column(i);
                        named.add(was.name());
                        if (!BatchConverter.canConvert(was.type(), type)) {
                          binding.fault(
                              key,
                              "a column of type "
                                  + was.type()
                                  + " cannot become "
                                  + type
                                  + "; try \"string\"");
                        } else if (!type.equals(was.type())) {
                          columns.set(i, was.withType(type));
                        }
                      });
            });
    return binding.step(() -> new Casting(input, new Schema(columns, key(input, columns)), named));
  }

  /** Distinct texts, such as 7 and 07, may be read as one value. */
  private static List<String> key(Schema input, List<Column> columns) {
    boolean mayCollide =
        input.key().stream()
            .map(input.names()::indexOf)
            .anyMatch(
                i ->
                    input.column(i).type().kind() == DataType.Kind.STRING
                        && columns.get(i).type().kind() != DataType.Kind.STRING);
    return mayCollide ? List.of() : input.key();
  }

  private record Casting(
      Schema schema, Set<String> named, BatchConverter converter, Reshaping relabel)
      implements Step {
    Casting(Schema from, Schema to, Set<String> named) {
      this(to, named, new BatchConverter(from, to), new Reshaping(to, Reshaping.unchanged(to)));
    }

    @Override
    public boolean keepsRows() {
      return true;
    }

    @Override
    public boolean passesOn(String column) {
      return !named.contains(column);
    }

    @Override
    public boolean keepsValues(String column) {
      return true;
    }

    @Override
    public Batch apply(Batch input, TaskContext context) throws IOException {
      Batch converted = converter.convert(input, context::reject);
      // Where no value changes, the converter hands back the input with its old types.
      return converted.schema().equals(schema) ? converted : relabel.apply(converted, context);
    }
  }
}
