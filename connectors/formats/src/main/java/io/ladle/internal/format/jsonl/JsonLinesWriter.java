package io.ladle.internal.format.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.SerializedString;
import io.ladle.api.LadleException;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.FormatWriter;
import io.ladle.internal.format.text.TextOutput;
import java.io.IOException;

/**
 * Writes an object for each row. Numbers keep every digit; what JSON has no type for is a string.
 */
final class JsonLinesWriter implements FormatWriter {

  private static final String RESPACED =
      "json values lost a line break, or a space around them, to fit on a line; set \"json\" to"
          + " \"text\" to keep them as they are";

  private final Schema schema;
  private final JsonFactory factory;
  private final TextOutput out;
  private final JsonGenerator json;
  private final TaskContext context;
  private final SerializedString[] names;
  private final Kind[] kinds;
  private final TextForm[] forms;
  private byte[] text = new byte[0];
  private char[] digits = new char[0];
  private long respaced;

  JsonLinesWriter(
      Schema schema, JsonValues values, JsonFactory factory, TextOutput out, TaskContext context)
      throws IOException {
    this.schema = schema;
    this.factory = factory;
    this.out = out;
    this.context = context;
    json = factory.createGenerator(out);
    names = schema.names().stream().map(SerializedString::new).toArray(SerializedString[]::new);
    kinds =
        schema.columns().stream()
            .map(column -> column.type().kind())
            .map(kind -> kind == Kind.JSON && values == JsonValues.TEXT ? Kind.STRING : kind)
            .toArray(Kind[]::new);
    forms =
        schema.columns().stream()
            .map(column -> TextForm.of(column.type()))
            .toArray(TextForm[]::new);
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = 0; row < batch.size(); row++) {
      json.writeStartObject();
      for (int i = 0; i < names.length; i++) {
        ColumnVector vector = batch.vector(i);
        if (!vector.isNull(row)) {
          json.writeFieldName(names[i]);
          writeValue(vector, row, i);
        } else if (kinds[i] != Kind.JSON) {
          json.writeFieldName(names[i]);
          json.writeNull();
        }
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private void writeValue(ColumnVector vector, int row, int column) throws IOException {
    switch (kinds[column]) {
      case BOOLEAN -> json.writeBoolean(((LongVector) vector).get(row) != 0);
      case INT8, INT16, INT32, INT64 -> json.writeNumber(((LongVector) vector).get(row));
      case FLOAT32, FLOAT64, DECIMAL, NUMERIC -> writeNumber(print(vector, row, column));
      case STRING -> {
        BytesVector values = (BytesVector) vector;
        json.writeUTF8String(values.buffer(), values.start(row), values.length(row));
      }
      case JSON, LIST, MAP, STRUCT -> writeNested((BytesVector) vector, row, column);
      default -> {
        int length = print(vector, row, column);
        json.writeUTF8String(text, 0, length);
      }
    }
  }

  private int print(ColumnVector vector, int row, int column) {
    int room = forms[column].maxLength(vector, row);
    if (text.length < room) {
      text = new byte[room];
    }
    return forms[column].print(vector, row, text, 0);
  }

  /** NaN and the infinities are no JSON numbers. */
  private void writeNumber(int length) throws IOException {
    if (text[length - 1] > '9') {
      json.writeUTF8String(text, 0, length);
      return;
    }
    if (digits.length < length) {
      digits = new char[length];
    }
    for (int i = 0; i < length; i++) {
      digits[i] = (char) text[i];
    }
    json.writeNumber(digits, 0, length);
  }

  /** A text that is not one JSON value would spoil its line, or pass for other columns. */
  private void writeNested(BytesVector values, int row, int column) throws IOException {
    String document = values.getString(row);
    try (JsonParser parser = factory.createParser(document)) {
      if (parser.nextToken() == null || parser.skipChildren().nextToken() != null) {
        throw notJson(document, column);
      }
    } catch (JsonProcessingException e) {
      throw notJson(document, column);
    }
    String line = document.replace('\n', ' ').replace('\r', ' ').strip();
    respaced += line.equals(document) ? 0 : 1;
    json.writeRawValue(line);
  }

  private LadleException notJson(String document, int column) {
    return new ValueException(
            Excerpts.quote(document) + " cannot be nested as JSON; set \"json\" to \"text\"")
        .inColumn(schema.column(column).name());
  }

  @Override
  public long spill() throws IOException {
    json.flush();
    return out.spill();
  }

  @Override
  public void finish() throws IOException {
    json.close();
    out.finish();
    if (respaced > 0) {
      context.warn(RESPACED, respaced);
    }
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
