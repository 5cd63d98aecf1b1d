package io.ladle.internal.program;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;

/** The {@code jdbc} sink that Hadoop's {@link DBConfiguration} describes. */
public final class DbOutput extends ProgramOutput {

  @Override
  Map<String, Object> keys(JobProperties properties) {
    String table = new DBConfiguration(properties.hadoop()).getOutputTableName();
    if (table == null) {
      throw unset();
    }
    Map<String, Object> keys = DbInput.connection(properties);
    keys.put("table", table);
    return keys;
  }

  @Override
  Schema columns(Configuration hadoop, List<Column> table) {
    if (hadoop.getBoolean("ladle.sink.create", false) && table.isEmpty()) {
      throw new InvalidJobException(
          "$.sink.create", "a DBWritable names no types to make a table from; create it first");
    }
    DBConfiguration given = new DBConfiguration(hadoop);
    String[] fields = given.getOutputFieldNames();
    if (fields != null) {
      return Schema.of(Stream.of(fields).map(field -> column(field, table)).toArray(Column[]::new));
    }
    int count = given.getOutputFieldCount();
    if (count < 1 || (count > table.size() && !table.isEmpty())) {
      throw new InvalidJobException(
          "$.sink.table",
          "setOutput gives %s fields, and the table takes %s".formatted(count, table.size()));
    }
    return new Schema(table.stream().limit(count).toList(), List.of());
  }

  /** The column that SQL would mean. If there is none, the sink says so in its own words. */
  private static Column column(String field, List<Column> table) {
    String name = field.strip().replaceFirst("^([\"`])(.*)\\1$", "$2");
    List<String> names = table.stream().map(Column::name).toList();
    try {
      return table.get(ColumnNames.require(name, names, "columns"));
    } catch (IllegalArgumentException unmatched) {
      return new Column(name, DataType.STRING);
    }
  }
}
