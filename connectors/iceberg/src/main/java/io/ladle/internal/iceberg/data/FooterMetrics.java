package io.ladle.internal.iceberg.data;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Sums the statistics of a new file's row groups up to the metrics of a manifest. */
final class FooterMetrics {
  private final FileMetaData footer;
  private final Map<Integer, Type> types = new HashMap<>();
  private final IntFunction<MetricsModes.MetricsMode> modes;
  private final List<WrittenFile.ColumnMetrics> columns = new ArrayList<>();

  private FooterMetrics(
      FileMetaData footer, List<NestedField> fields, IntFunction<MetricsModes.MetricsMode> modes) {
    this.footer = footer;
    this.modes = modes;
    IcebergTypes.flatten(fields).forEach(field -> types.put(field.fieldId(), field.type()));
  }

  /**
   * Describes a file.
   *
   * @param modes how much the table wants to know of a field, by its id
   */
  static WrittenFile describe(
      InputFile file, List<NestedField> fields, IntFunction<MetricsModes.MetricsMode> modes)
      throws IOException {
    FileMetaData footer = Footers.read(file);
    FooterMetrics metrics = new FooterMetrics(footer, fields, modes);
    metrics.visit(FileField.of(footer), false);
    return new WrittenFile(
        file.location(),
        file.getLength(),
        footer.getNum_rows(),
        footer.getRow_groups().stream().map(RowGroup::getFile_offset).toList(),
        metrics.columns);
  }

  private void visit(FileField field, boolean repeated) {
    field.children().forEach(child -> visit(child, repeated || child.isRepeated()));
    int id = field.element().getField_id();
    if (!field.children().isEmpty() || modes.apply(id) instanceof MetricsModes.None) {
      return;
    }
    List<ColumnMetaData> chunks =
        footer.getRow_groups().stream()
            .map(group -> group.getColumns().get(field.chunk()).getMeta_data())
            .toList();
    long bytes = chunks.stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum();
    if (repeated) {
      columns.add(new WrittenFile.ColumnMetrics(id, bytes, -1, -1, -1, null, null));
      return;
    }
    List<Statistics> all = chunks.stream().map(ColumnMetaData::getStatistics).toList();
    columns.add(
        new WrittenFile.ColumnMetrics(
            id,
            bytes,
            chunks.stream().mapToLong(ColumnMetaData::getNum_values).sum(),
            all.stream().mapToLong(Statistics::getNull_count).sum(),
            all.stream().allMatch(Statistics::isSetNan_count)
                ? all.stream().mapToLong(Statistics::getNan_count).sum()
                : -1,
            bound(id, chunks, false),
            bound(id, chunks, true)));
  }

  private @Nullable String bound(int id, List<ColumnMetaData> chunks, boolean upper) {
    Type type = Objects.requireNonNull(types.get(id));
    MetricsModes.MetricsMode mode = modes.apply(id);
    List<ColumnMetaData> filled =
        chunks.stream()
            .filter(chunk -> chunk.getStatistics().getNull_count() < chunk.getNum_values())
            .toList();
    // Iceberg's libraries disagree on the order of UUIDs, so any bound would mislead some.
    if (mode instanceof MetricsModes.Counts
        || type.typeId() == TypeID.UUID
        || !filled.stream().allMatch(chunk -> chunk.getStatistics().isSetMin_value())) {
      return null;
    }
    Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
    return filled.stream()
        .map(chunk -> value(type, chunk, upper))
        .max(upper ? order : order.reversed())
        .map(
            value ->
                mode instanceof MetricsModes.Truncate cut
                    ? truncate(value, cut.length(), upper)
                    : value)
        .map(value -> IcebergValues.encode(type, value))
        .orElse(null);
  }

  /** Iceberg's bytes for a value are Parquet's, but for a decimal that lies in an integer. */
  private static Object value(Type type, ColumnMetaData chunk, boolean upper) {
    Statistics statistics = chunk.getStatistics();
    ByteBuffer bytes =
        ByteBuffer.wrap(upper ? statistics.getMax_value() : statistics.getMin_value());
    if (type instanceof Types.DecimalType decimal && bytes.remaining() <= Long.BYTES) {
      return BigDecimal.valueOf(
          (Long) IcebergValues.decode(Types.LongType.get(), bytes), decimal.scale());
    }
    return IcebergValues.decode(type, bytes);
  }

  private static @Nullable Object truncate(Object value, int length, boolean upper) {
    if (value instanceof String text) {
      return upper
          ? UnicodeUtil.truncateStringMax(text, length)
          : UnicodeUtil.truncateStringMin(text, length);
    }
    if (value instanceof ByteBuffer bytes) {
      return upper
          ? BinaryUtil.truncateBinaryMax(bytes, length)
          : BinaryUtil.truncateBinaryMin(bytes, length);
    }
    return value;
  }
}
