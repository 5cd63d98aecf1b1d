package io.ladle.internal.verify;

import com.google.common.base.Ascii;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Answers a question for one task's rows. */
final class DigestWriter implements BatchWriter<Digest> {
  private static final int SHOWN_OF_VALUE = 60;
  private static final int SHOWN_OF_ROW = 300;

  /** Copies of one row cannot be told apart by more bits, so a list is cut off all the same. */
  private static final int MOST_LISTED_CELLS = 2 * Comparison.MOST_CELLS;

  private static final String HIDDEN = "***";

  private final DigestRequest question;
  private final Schema schema;
  private final DigestRequest.Compared[] columns;
  private final int[] key;
  private final BatchConverter converter;
  private final @Nullable ArrayHash[] arrays;
  private final long[] hashes;
  private final long[] columnSums;
  private final long[] wanted;
  private final long[] rows;
  private final long[] sums;
  private final List<Digest.Listed> listed = new ArrayList<>();

  DigestWriter(DigestRequest question, Schema schema) {
    this.question = question;
    this.schema = schema;
    columns = question.columns().toArray(DigestRequest.Compared[]::new);
    key = question.key().stream().mapToInt(Integer::intValue).toArray();
    List<Column> compared = new ArrayList<>(schema.columns());
    for (DigestRequest.Compared column : columns) {
      compared.set(column.index(), new Column(schema.column(column.index()).name(), column.type()));
    }
    converter = new BatchConverter(schema, new Schema(compared, List.of()));
    arrays = new ArrayHash[columns.length];
    for (int i = 0; i < columns.length; i++) {
      DataType element = columns[i].element();
      arrays[i] = element == null ? null : new ArrayHash(element);
    }
    hashes = new long[columns.length];
    columnSums = new long[columns.length];
    wanted = question.buckets().stream().mapToLong(Long::longValue).sorted().toArray();
    rows = new long[wanted.length << DigestRequest.STEP];
    sums = new long[rows.length];
  }

  @Override
  public void write(Batch input) throws IOException {
    Batch batch = converter.convert(input, this::addMisfit);
    for (int row = 0; row < batch.size(); row++) {
      long whole = 0;
      for (int i = 0; i < columns.length; i++) {
        hashes[i] = hash(batch, i, row);
        whole = ValueHash.mix(whole + hashes[i]);
      }
      long ofKey = 0;
      for (int i : key) {
        ofKey = ValueHash.mix(ofKey + hashes[i]);
      }
      long place = key.length == 0 ? whole : ofKey;
      if (add(place, whole)) {
        for (int i = 0; i < columns.length; i++) {
          columnSums[i] += ValueHash.mix(ValueHash.mix(ofKey) + hashes[i]);
        }
        if (lists()) {
          listed.add(
              new Digest.Listed(place, Arrays.stream(hashes).boxed().toList(), values(batch, row)));
        }
      }
    }
  }

  private long hash(Batch batch, int column, int row) {
    int index = columns[column].index();
    ArrayHash array = arrays[column];
    return array == null || batch.vector(index).isNull(row)
        ? ValueHash.of(batch.vector(index), row, columns[column].leeway())
        : array.of(batch.bytes(index).getString(row));
  }

  /** A row that the other side's types cannot hold is not there. */
  private void addMisfit(BadRow row) {
    long hash = ValueHash.of(row.content());
    if (add(hash, hash) && lists()) {
      StringJoiner shown = new StringJoiner(",");
      String reason = "its value does not fit";
      for (DigestRequest.Compared column : columns) {
        String name = schema.column(column.index()).name();
        shown.add(column.hidden() ? HIDDEN : row.fields().getOrDefault(name, ""));
        reason = name.equals(row.column()) && !column.hidden() ? row.reason() : reason;
      }
      String why = "column \"%s\": %s; the row: %s".formatted(row.column(), reason, shown);
      listed.add(
          new Digest.Listed(hash, List.of(), List.of(Ascii.truncate(why, SHOWN_OF_ROW, "..."))));
    }
  }

  private boolean lists() {
    return question.lists() && listed.size() * columns.length < MOST_LISTED_CELLS;
  }

  private boolean add(long place, long hash) {
    int bucket = Arrays.binarySearch(wanted, DigestRequest.bucket(place, question.bits()));
    if (bucket < 0) {
      return false;
    }
    int slot =
        bucket << DigestRequest.STEP
            | (int) DigestRequest.bucket(place << question.bits(), DigestRequest.STEP);
    rows[slot]++;
    sums[slot] += hash;
    return true;
  }

  private List<String> values(Batch batch, int row) {
    List<String> values = new ArrayList<>();
    for (DigestRequest.Compared column : columns) {
      ColumnVector vector = batch.vector(column.index());
      if (column.hidden() && !vector.isNull(row)) {
        values.add(HIDDEN);
        continue;
      }
      String text =
          vector.isNull(row)
              ? "NULL"
              : Ascii.truncate(
                  TextForm.of(column.type()).print(vector, row), SHOWN_OF_VALUE, "...");
      values.add(
          !vector.isNull(row) && column.type().kind() == DataType.Kind.STRING
              ? "'" + text + "'"
              : text);
    }
    return values;
  }

  @Override
  public Digest finish() {
    Map<Long, Digest.Sum> buckets = new TreeMap<>();
    for (int slot = 0; slot < rows.length; slot++) {
      if (rows[slot] > 0) {
        buckets.put(
            wanted[slot >> DigestRequest.STEP] << DigestRequest.STEP
                | (slot & ((1 << DigestRequest.STEP) - 1)),
            new Digest.Sum(rows[slot], sums[slot]));
      }
    }
    return new Digest(Arrays.stream(columnSums).boxed().toList(), buckets, listed);
  }

  @Override
  public void close() {}
}
