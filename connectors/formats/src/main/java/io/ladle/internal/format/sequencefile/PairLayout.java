package io.ladle.internal.format.sequencefile;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.NestedWriter;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.internal.format.binary.BadValues;
import io.ladle.internal.format.binary.Decoding;
import io.ladle.internal.format.binary.JsonCell;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.MapWritable;
import org.jspecify.annotations.Nullable;

/**
 * Another writer's records, as the columns key and value. A NullWritable gives no column, and a
 * MapWritable of single values gives JSON.
 */
final class PairLayout implements SequenceLayout {
  /** The key or the value. It has no kind if it is a map. */
  private record Part(boolean isKey, @Nullable StandardWritable kind, Decoding decoding) {}

  private final List<Part> parts = new ArrayList<>();
  private final Map<StandardWritable, Decoding> decodings = new EnumMap<>(StandardWritable.class);
  private final Map<StandardWritable, Scalar> scalars = new EnumMap<>(StandardWritable.class);
  private final MapEntries entries = new MapEntries();
  private final Schema schema;
  private @Nullable JsonCell json;

  PairLayout(String keyClass, String valueClass) {
    addPart(true, keyClass);
    addPart(false, valueClass);
    if (parts.isEmpty()) {
      throw new LadleException("it has no columns");
    }
    schema =
        Schema.of(
            parts.stream()
                .map(p -> new Column(p.isKey() ? "key" : "value", p.decoding().type(), false, null))
                .toArray(Column[]::new));
  }

  private void addPart(boolean isKey, String className) {
    if (className.equals(MapWritable.class.getName())) {
      parts.add(new Part(isKey, null, new Decoding(DataType.JSON, Decoding.Form.TEXT)));
      return;
    }
    StandardWritable kind = StandardWritable.named(className).orElseThrow(() -> unknown(className));
    if (kind != StandardWritable.NULL) {
      parts.add(new Part(isKey, kind, kind.decoding()));
    }
  }

  static LadleException unknown(String what) {
    return new LadleException(
        "it holds %s, and Ladle reads only Hadoop's own Writables of single values and maps of them; convert it with the program that wrote it"
            .formatted(what));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public void read(ByteBuffer key, ByteBuffer value, Batch batch, BadValues bad)
      throws IOException {
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      ByteBuffer in = part.isKey() ? key : value;
      StandardWritable kind = part.kind();
      if (kind == null) {
        json = json == null ? new JsonCell(batch.maxValueSize()) : json;
        readMap(in, json);
        json.end(batch, batch.size(), i, bad);
        continue;
      }
      try {
        kind.read(in, part.decoding(), batch.vector(i), batch.size());
      } catch (ValueException e) {
        bad.add(batch.size(), i, e);
      }
    }
  }

  private void readMap(ByteBuffer in, JsonCell cell) {
    NestedWriter out = cell.json();
    out.startObject();
    for (int left = entries.start(in); left > 0; left--) {
      Scalar name = readScalar(in, cell);
      out.field(name.vector().isNull(0) ? "null" : name.form().print(name.vector(), 0));
      out.value(readScalar(in, cell));
    }
    out.endObject();
  }

  private Scalar readScalar(ByteBuffer in, JsonCell cell) {
    StandardWritable kind = entries.next(in);
    Decoding decoding = decodings.computeIfAbsent(kind, StandardWritable::decoding);
    Scalar scalar = scalars.computeIfAbsent(kind, unused -> new Scalar(decoding.type()));
    scalar.cleared().setNull(0);
    try {
      kind.read(in, decoding, scalar.vector(), 0);
    } catch (ValueException e) {
      cell.spoil(e);
      scalar.vector().setNull(0);
    }
    return scalar;
  }
}
