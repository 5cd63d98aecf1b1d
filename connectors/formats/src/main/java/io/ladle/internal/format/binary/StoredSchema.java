package io.ladle.internal.format.binary;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema as versioned JSON in a file's metadata, for what the format's own types cannot say. */
public final class StoredSchema {
  /** The metadata key. */
  public static final String KEY = "ladle.schema";

  private static final int VERSION = 1;

  private StoredSchema() {}

  public static String write(Schema schema) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      json.writeStartObject();
      json.writeNumberField("version", VERSION);
      json.writeArrayFieldStart("columns");
      for (Column column : schema.columns()) {
        json.writeStartObject();
        json.writeStringField("name", column.name());
        json.writeStringField("type", column.type().toString());
        json.writeBooleanField("nullable", column.nullable());
        Column.Origin origin = column.origin();
        if (origin != null) {
          json.writeObjectFieldStart("origin");
          json.writeStringField("dialect", origin.dialect());
          json.writeStringField("type", origin.typeName());
          if (origin.spareScale()) {
            json.writeBooleanField("spareScale", true);
          }
          json.writeEndObject();
        }
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeArrayFieldStart("key");
      for (String name : schema.key()) {
        json.writeString(name);
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    return text.toString();
  }

  /**
   * Reads what {@link #write} wrote.
   *
   * @throws LadleException if it has a later version
   * @throws IllegalArgumentException if it is damaged
   */
  public static Schema read(String text) {
    JsonNode root;
    try {
      root = new ObjectMapper().readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("its \"" + KEY + "\" is not JSON", e);
    }
    int version = root.required("version").asInt();
    if (version != VERSION) {
      throw new LadleException(
          "its \"%s\" has version %d, and this Ladle reads version %d; use a newer Ladle"
              .formatted(KEY, version, VERSION));
    }
    List<Column> columns = new ArrayList<>();
    for (JsonNode column : root.required("columns")) {
      JsonNode origin = column.get("origin");
      columns.add(
          new Column(
              column.required("name").asText(),
              DataType.parse(column.required("type").asText()),
              column.required("nullable").asBoolean(),
              origin == null
                  ? null
                  : new Column.Origin(
                      origin.required("dialect").asText(),
                      origin.required("type").asText(),
                      origin.path("spareScale").asBoolean())));
    }
    List<String> key = new ArrayList<>();
    root.required("key").forEach(name -> key.add(name.asText()));
    return new Schema(columns, key);
  }

  /**
   * Adds what a stored schema knows to the columns that a file really has. Other tools keep
   * metadata while they change columns, so it counts only for columns that still fit it.
   *
   * @param text the stored schema, if the file has one
   * @param carrier gives the type that a column of some type has in such a file
   */
  public static Schema refine(
      List<Column> found, @Nullable String text, UnaryOperator<DataType> carrier) {
    if (text == null) {
      return new Schema(found, List.of());
    }
    Schema stored = read(text);
    Map<String, Column> byName = new HashMap<>();
    stored.columns().forEach(column -> byName.put(column.name(), column));
    List<Column> columns = new ArrayList<>();
    for (Column column : found) {
      Column known = byName.get(column.name());
      columns.add(
          known != null && carries(column.type(), known.type(), carrier)
              ? new Column(column.name(), known.type(), column.nullable(), known.origin())
              : column);
    }
    return new Schema(columns, columns.equals(stored.columns()) ? stored.key() : List.of());
  }

  private static boolean carries(DataType found, DataType known, UnaryOperator<DataType> carrier) {
    return Stream.of(Carriers.values())
        .anyMatch(choice -> carrier.apply(choice.of(known)).equals(found));
  }
}
