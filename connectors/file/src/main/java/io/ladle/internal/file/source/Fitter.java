package io.ladle.internal.file.source;

import io.ladle.api.LadleException;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.internal.file.Partitions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives the batches of one file the job's columns: by name, and with its folders' values. */
final class Fitter {

  private final int[] sources;
  private final Batch constants;
  private final @Nullable Batch arranged;
  private final BatchConverter converter;
  private int taken;

  /**
   * Matches a file's columns with the job's.
   *
   * @param partition the columns that have one value in the whole file, spelt as by folders
   * @param leftOut whether the job leaves a column out on purpose
   * @throws LadleException if they do not match
   */
  Fitter(Schema file, Map<String, String> partition, Schema job, Predicate<String> leftOut) {
    List<String> folders = List.copyOf(partition.keySet());
    ColumnNames inFolders = new ColumnNames(folders);
    ColumnNames inFile = new ColumnNames(file.names());
    Set<String> unused = new LinkedHashSet<>(file.names());
    List<Column> found = new ArrayList<>();
    sources = new int[job.size()];
    constants = new Batch(job);
    for (int i = 0; i < sources.length; i++) {
      Column column = job.column(i);
      boolean fixed = partition.containsKey(column.name()) && !file.names().contains(column.name());
      sources[i] = fixed ? ColumnNames.NONE : inFile.indexOf(column.name());
      int folder = inFolders.indexOf(column.name());
      if (sources[i] != ColumnNames.NONE) {
        unused.remove(file.column(sources[i]).name());
        found.add(asFound(file.column(sources[i]), column));
      } else if (folder != ColumnNames.NONE) {
        setConstant(i, partition.getOrDefault(folders.get(folder), ""));
        found.add(column);
      } else {
        throw new LadleException(
            "it has no column \"%s\", which the job's first file has; set \"columns\" to those that"
                    .formatted(column.name())
                + " all files have");
      }
    }
    unused.removeIf(leftOut);
    if (!unused.isEmpty()) {
      throw new LadleException(
          "it has the column \"%s\", which the job's first file lacks; set \"columns\" to those to"
                  .formatted(unused.iterator().next())
              + " read");
    }
    Schema own = new Schema(found, List.of());
    arranged = file.names().equals(job.names()) ? null : new Batch(own, Long.MAX_VALUE);
    converter = new BatchConverter(own, job);
  }

  private static Column asFound(Column found, Column wanted) {
    if (!BatchConverter.canConvert(found.type(), wanted.type())) {
      throw new LadleException(
          "its column \"%s\" is %s, which cannot become %s; make it a string under \"types\""
              .formatted(found.name(), found.type(), wanted.type()));
    }
    return new Column(wanted.name(), found.type(), found.nullable(), null);
  }

  private void setConstant(int index, String spelt) {
    Column column = constants.schema().column(index);
    Optional<String> value = Partitions.value(spelt);
    try {
      if (value.isPresent()) {
        TextForm.of(column.type()).parse(value.get(), constants.vector(index), 0);
      } else if (column.nullable()) {
        constants.vector(index).setNull(0);
      } else {
        throw new ValueException("its folder stands for NULL, which the column does not allow");
      }
    } catch (ValueException e) {
      throw e.inColumn(column.name());
    }
  }

  /** The rows that fit, which may be none. They are valid until the next call. */
  Batch fit(Batch in, BatchConverter.Rejects rejects) throws IOException {
    if (arranged == null) {
      return converter.convert(in, rejects);
    }
    arranged.clear();
    Batch out = arranged;
    int count = Math.min(in.size() - taken, out.capacity());
    for (int i = 0; i < sources.length; i++) {
      boolean constant = sources[i] == ColumnNames.NONE;
      ColumnVector from = constant ? constants.vector(i) : in.vector(sources[i]);
      ColumnVector to = out.vector(i);
      for (int row = 0; row < count; row++) {
        to.copy(row, from, constant ? 0 : taken + row);
      }
    }
    for (int row = 0; row < count; row++) {
      out.setPosition(row, in.position(taken + row));
    }
    out.setSize(count);
    for (int row = 0; in.hasDeletes() && row < count; row++) {
      if (in.isDelete(taken + row)) {
        out.markDelete(row);
      }
    }
    taken = taken + count == in.size() ? 0 : taken + count;
    return converter.convert(out, rejects);
  }

  /** Whether {@link #fit} has yet to give some rows of its last batch: wider batches hold fewer. */
  boolean hasMore() {
    return taken > 0;
  }
}
