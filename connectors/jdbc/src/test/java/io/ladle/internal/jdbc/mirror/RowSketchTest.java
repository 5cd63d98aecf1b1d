package io.ladle.internal.jdbc.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class RowSketchTest {
  private static final Schema KEY =
      Schema.of(new Column("n", DataType.INT64), new Column("s", DataType.STRING));
  private static final Schema ROW =
      Schema.of(KEY.column(0), KEY.column(1), new Column("v", DataType.INT64));

  private record Row(long n, String s, Optional<Long> v) {}

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 50, 3000, 20_000})
  void findsExactlyTheRowsThatOnlyOneSideHas(int changes) {
    Random random = new Random(changes);
    int capacity = Math.max(6000, 2 * changes);
    List<Row> ours = rows(random, 40_000);
    List<Row> theirs = new ArrayList<>(ours);
    Set<String> expected = new HashSet<>();
    for (int i = 0; i < changes; i++) {
      Row old = ours.get(i);
      // A longer key than any before, or a value that turns from 0 to NULL.
      Row changed =
          i % 2 == 0
              ? new Row(old.n(), old.s() + "é".repeat(20), old.v())
              : new Row(old.n(), old.s(), Optional.empty());
      theirs.set(i, changed);
      expected.add("true " + old.n() + old.s());
      expected.add("false " + changed.n() + changed.s());
    }
    Collections.shuffle(theirs, random);
    List<String> found = new ArrayList<>();

    boolean complete =
        sketch(ours, capacity)
            .compare(
                sketch(theirs, capacity),
                (key, inThis) ->
                    found.add(
                        inThis
                            + " "
                            + key.longs(0).get(0)
                            + new String(key.bytes(1).getBytes(0), UTF_8)));

    assertThat(complete).isTrue();
    assertThat(found).hasSameSizeAs(expected);
    assertThat(Set.copyOf(found)).isEqualTo(expected);
  }

  @Test
  void saysWhenTooManyDiffer() {
    RowSketch full = sketch(rows(new Random(1), 10_000), 100);

    assertThat(full.compare(sketch(List.of(), 100), (key, inThis) -> {})).isFalse();
  }

  private static List<Row> rows(Random random, int count) {
    return LongStream.range(-count / 2, count / 2)
        .mapToObj(n -> new Row(n, "\0x".repeat(random.nextInt(6)), Optional.of(0L)))
        .toList();
  }

  private static RowSketch sketch(List<Row> rows, int capacity) {
    RowSketch sketch = new RowSketch(KEY, capacity);
    Batch batch = new Batch(ROW);
    for (Row row : rows) {
      batch.clear();
      batch.longs(0).set(0, row.n());
      TextForm.of(DataType.STRING).parse(row.s(), batch.vector(1), 0);
      row.v().ifPresentOrElse(v -> batch.longs(2).set(0, v), () -> batch.vector(2).setNull(0));
      batch.endRow();
      sketch.add(batch);
    }
    return sketch;
  }
}
