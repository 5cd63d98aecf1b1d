package com.example.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Rows as lines such as {@code id=1&name=Zo%C3%AB&note}, encoded as a web form is. A name with no
 * equals sign is NULL. It favours brevity over speed: a fast format prints into a reused array.
 */
final class FormLines {
  private final Schema schema;
  private final List<String> names;
  private final List<TextForm> forms;

  FormLines(Schema schema) {
    this.schema = schema;
    names = schema.names();
    forms = schema.columns().stream().map(column -> TextForm.of(column.type())).toList();
  }

  /** The columns that a first line names, or with none the known ones. Others are strings. */
  static Schema schemaOf(@Nullable String line, List<Column> known) {
    if (line == null && known.isEmpty()) {
      throw new LadleException("it has no lines, so its columns are not known");
    }
    if (line == null) {
      return new Schema(known, List.of());
    }
    return Schema.of(
        fields(line).keySet().stream()
            .map(
                name ->
                    known.stream()
                        .filter(column -> column.name().equals(name))
                        .findFirst()
                        .orElse(new Column(name, DataType.STRING)))
            .toArray(Column[]::new));
  }

  void write(Batch batch, OutputStream out) throws IOException {
    for (int row = 0; row < batch.size(); row++) {
      StringJoiner line = new StringJoiner("&", "", "\n");
      for (int i = 0; i < names.size(); i++) {
        ColumnVector values = batch.vector(i);
        String name = URLEncoder.encode(names.get(i), UTF_8);
        line.add(
            values.isNull(row)
                ? name
                : name + "=" + URLEncoder.encode(forms.get(i).print(values, row), UTF_8));
      }
      out.write(line.toString().getBytes(UTF_8));
    }
  }

  /** Adds a line's row to a batch, or hands it to the context as a bad one. */
  void read(String line, long position, Batch batch, TaskContext context) throws IOException {
    String column = null;
    try {
      Map<String, Optional<String>> fields = fields(line);
      for (int i = 0; i < names.size(); i++) {
        column = names.get(i);
        Optional<String> text = fields.get(column);
        if (text == null || (text.isEmpty() && !schema.column(i).nullable())) {
          throw new ValueException("the line has no value for it");
        } else if (text.isPresent()) {
          forms.get(i).parse(text.get(), batch.vector(i), batch.size());
        } else {
          batch.vector(i).setNull(batch.size());
        }
      }
      batch.setPosition(batch.size(), position);
      batch.endRow();
    } catch (ValueException e) {
      context.reject(new BadRow(position, column, e.getMessage(), line));
    }
  }

  private static Map<String, Optional<String>> fields(String line) {
    Map<String, Optional<String>> fields = new LinkedHashMap<>();
    try {
      for (String field : line.strip().split("&")) {
        String[] parts = field.split("=", 2);
        fields.put(
            URLDecoder.decode(parts[0], UTF_8),
            parts.length == 1 ? Optional.empty() : Optional.of(URLDecoder.decode(parts[1], UTF_8)));
      }
    } catch (IllegalArgumentException e) {
      throw new ValueException("a % is not followed by two hexadecimal digits");
    }
    return fields;
  }
}
