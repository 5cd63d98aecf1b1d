package io.ladle.internal.transform;

import io.ladle.api.condition.Condition;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.transform.Transform;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A step whose every column is either one of its input's, or is computed row by row. */
final class Reshaping implements Transform.Step {
  /** Computes the values of one column. */
  @FunctionalInterface
  interface Cell {
    /**
     * Sets one row of the result.
     *
     * @throws ValueException if there is no value for it, which makes it a bad row
     */
    void set(Batch input, int row, ColumnVector out, int outRow);
  }

  /** One column of the result. */
  sealed interface Output {
    Column column();
  }

  /** The values of the input's column number {@code from}. */
  record Copied(Column column, int from) implements Output {}

  /** New values. The column is no longer part of the key, unless they stay {@code distinct}. */
  record Computed(Column column, Cell cell, boolean distinct) implements Output {}

  private static final Condition EVERY_ROW = (batch, row) -> Condition.Truth.TRUE;

  private final Output[] outputs;
  private final int[] computed;
  private final Schema schema;
  private final Condition keep;
  private final Set<String> conceals;
  private final Map<String, String> renames = new HashMap<>();
  private final Set<String> passed = new HashSet<>();
  private final Set<String> copied = new HashSet<>();
  private @Nullable Batch out;
  private int[] kept = new int[0];

  /** A step that keeps every row. */
  Reshaping(Schema input, List<Output> outputs) {
    this(input, outputs, EVERY_ROW);
  }

  Reshaping(Schema input, List<Output> outputs, Condition keep) {
    this(input, outputs, keep, Set.of());
  }

  private Reshaping(Schema input, List<Output> outputs, Condition keep, Set<String> conceals) {
    this.conceals = conceals;
    for (Output output : outputs) {
      if (output instanceof Copied copy) {
        passed.add(input.column(copy.from()).name());
        copied.add(input.column(copy.from()).name());
        renames.put(input.column(copy.from()).name(), copy.column().name());
      }
    }
    renames.entrySet().removeIf(names -> names.getKey().equals(names.getValue()));
    this.outputs = outputs.toArray(Output[]::new);
    this.keep = keep;
    computed =
        IntStream.range(0, outputs.size())
            .filter(i -> outputs.get(i) instanceof Computed)
            .toArray();
    schema = new Schema(outputs.stream().map(Output::column).toList(), key(input, outputs));
  }

  /** A step whose computed columns hide the input's of the same names. */
  static Reshaping concealing(Schema input, List<Output> outputs) {
    Set<String> hidden =
        outputs.stream()
            .filter(Computed.class::isInstance)
            .map(output -> output.column().name())
            .collect(Collectors.toUnmodifiableSet());
    return new Reshaping(input, outputs, (batch, row) -> Condition.Truth.TRUE, hidden);
  }

  /** This step, whose result depends on the types of some columns although it copies them. */
  Reshaping dependingOn(List<Column> columns) {
    columns.forEach(column -> passed.remove(column.name()));
    return this;
  }

  /** All of the input's columns, in a list for the caller to change. */
  static List<Output> unchanged(Schema input) {
    List<Output> outputs = new ArrayList<>();
    for (int i = 0; i < input.size(); i++) {
      outputs.add(new Copied(input.column(i), i));
    }
    return outputs;
  }

  /** The input's key under its new names, or none once a part of it is gone. */
  private static List<String> key(Schema input, List<Output> outputs) {
    Map<String, String> survivors = new HashMap<>();
    for (Output output : outputs) {
      String name = output.column().name();
      if (output instanceof Copied copy) {
        survivors.put(input.column(copy.from()).name(), name);
      } else if (output instanceof Computed values && values.distinct()) {
        survivors.put(name, name);
      }
    }
    return survivors.keySet().containsAll(input.key())
        ? input.key().stream().map(survivors::get).toList()
        : List.of();
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean keepsRows() {
    return keep.equals(EVERY_ROW);
  }

  @Override
  public boolean passesOn(String column) {
    return passed.contains(column);
  }

  @Override
  public boolean keepsValues(String column) {
    return copied.contains(column);
  }

  @Override
  public Set<String> conceals() {
    return conceals;
  }

  @Override
  public Map<String, String> renames() {
    return Map.copyOf(renames);
  }

  @Override
  public Batch apply(Batch input, TaskContext context) throws IOException {
    if (out == null) {
      out = new Batch(schema, input.maxValueSize());
      kept = new int[out.capacity()];
    }
    out.clear();
    for (int row = 0; row < input.size(); row++) {
      if (keep.test(input, row) == Condition.Truth.TRUE && compute(input, row, out, context)) {
        kept[out.size()] = row;
        out.setPosition(out.size(), input.position(row));
        out.endRow();
      }
    }
    for (int column = 0; column < outputs.length; column++) {
      if (outputs[column] instanceof Copied copy) {
        ColumnVector from = input.vector(copy.from());
        ColumnVector to = out.vector(column);
        for (int row = 0; row < out.size(); row++) {
          to.copy(row, from, kept[row]);
        }
      }
    }
    return out;
  }

  /** Sets the computed columns of the result's next row, or else rejects the input's row. */
  private boolean compute(Batch input, int row, Batch result, TaskContext context)
      throws IOException {
    for (int column : computed) {
      try {
        ((Computed) outputs[column]).cell().set(input, row, result.vector(column), result.size());
      } catch (ValueException e) {
        String name = schema.column(column).name();
        String reason = String.valueOf(e.getMessage());
        context.reject(BadRow.of(input, row, name, reason));
        return false;
      }
    }
    return true;
  }

  /** A cell that leaves the NULLs of an input's column as they are. */
  static Cell unlessNull(int from, Cell cell) {
    return (input, row, out, outRow) -> {
      if (input.vector(from).isNull(row)) {
        out.setNull(outRow);
      } else {
        cell.set(input, row, out, outRow);
      }
    };
  }
}
