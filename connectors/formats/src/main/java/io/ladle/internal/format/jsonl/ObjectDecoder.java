package io.ladle.internal.format.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.google.common.base.Utf8;
import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.LineException;
import io.ladle.api.format.ReadKeys;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.option.Options;
import io.ladle.internal.format.text.BadRecord;
import io.ladle.internal.format.text.FieldParser;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.FileSpellings;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.TextReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Turns lines of one JSON object into rows. An absent key is NULL, but to a stored row it may mean
 * "unchanged".
 */
final class ObjectDecoder implements TextReader.Decoder {

  private static final String ONE_A_LINE =
      "each line must be one whole object, as jq -c . prints them, unless the file is an array of objects or starts with one of several lines";

  /** Takes one member of an object. */
  @FunctionalInterface
  interface Members {
    /** The parser is at the value's first token, and may be left there. */
    void accept(String key, JsonParser parser) throws IOException;
  }

  private final Schema schema;
  private final JsonFactory factory;
  private final ColumnNames names;
  private final boolean chosen;
  private final boolean nullIsJson;
  private final boolean jsonIsText;
  private final FieldParser[] parsers;
  private final boolean[] seen;
  private final boolean needsAllKeys;
  private final int absentColumn;
  private final byte[] marks;
  private final Map<String, Integer> spellings = new HashMap<>();
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private byte[] text = new byte[0];

  ObjectDecoder(
      Schema schema,
      Options options,
      Optional<JsonValues> json,
      JsonFactory factory,
      FileSpellings spellings) {
    this.schema = schema;
    this.factory = factory;
    names = new ColumnNames(AbsentValues.removeFrom(schema).names());
    needsAllKeys = needsAllKeys(options);
    absentColumn = AbsentValues.indexIn(schema);
    marks = new byte[Math.max(0, absentColumn)];
    chosen = options.has(ReadKeys.COLUMNS);
    nullIsJson = json.equals(Optional.of(JsonValues.NESTED));
    jsonIsText = json.equals(Optional.of(JsonValues.TEXT));
    parsers =
        IntStream.range(0, schema.size())
            .mapToObj(column -> spellings.parser(column, false))
            .toArray(FieldParser[]::new);
    seen = new boolean[absentColumn < 0 ? schema.size() : absentColumn];
  }

  /** Whether a key that a line lacks could mean NULL as well as "unchanged". */
  static boolean needsAllKeys(Options options) {
    return options.get(ReadKeys.REPLACING) && !options.has(ReadKeys.ABSENT);
  }

  static LadleException lacks(String line, String key) {
    return new LineException(
        "%s lacks the key %s, and its row may replace a stored one; set the source's \"absent\" to \"null\" if that means NULL, or to \"unchanged\" if the stored value is to stay"
            .formatted(line, Excerpts.quote(key)));
  }

  /**
   * Goes through the members of the present line.
   *
   * @throws BadRecord if it is not one object
   */
  static void walk(JsonFactory factory, Records records, Members members) throws IOException {
    int from = records.fields().start(0);
    int length = records.fields().end(0) - from;
    if (!records.isAscii() && !Utf8.isWellFormed(records.buffer(), from, length)) {
      throw new BadRecord(null, "it is not text in UTF-8; " + FieldParser.SET_ENCODING);
    }
    try (JsonParser parser = factory.createParser(records.buffer(), from, length)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw malformed(records, "is not an object; " + ONE_A_LINE);
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        members.accept(key, parser);
        parser.skipChildren();
      }
      if (parser.nextToken() != null) {
        throw malformed(records, "goes on after its object; " + ONE_A_LINE);
      }
    } catch (JsonEOFException e) {
      throw malformed(records, "ends inside its object; " + ONE_A_LINE);
    } catch (JsonProcessingException e) {
      String cause =
          e.getOriginalMessage().replaceFirst("(?s)(: | \\(for | \\([0-9]+, from).*", "");
      String advice = records.content().indexOf(0) >= 0 ? FieldParser.SET_ENCODING : ONE_A_LINE;
      throw malformed(records, "is not JSON (" + cause + "); " + advice);
    }
  }

  /** Whether a line is blank, a comment, or the fence of a block of Markdown. */
  static boolean isNoRow(Records records) {
    return records.buffer()[records.start()] != '{'
        && (records.isBlank() || records.content().matches("\\s*//.*|```\\w*"));
  }

  private static BadRecord malformed(Records records, String fault) {
    return new BadRecord(null, Excerpts.quote(records.content()) + " " + fault);
  }

  @Override
  public boolean decode(Records records, Batch batch) throws IOException {
    if (isNoRow(records)) {
      return false;
    }
    Arrays.fill(seen, false);
    walk(factory, records, (key, parser) -> decode(key, parser, records, batch));
    for (int column = 0; column < seen.length; column++) {
      if (!seen[column]) {
        if (needsAllKeys) {
          throw lacks(records.where(), schema.column(column).name());
        }
        batch.vector(column).setNull(batch.size());
      }
    }
    if (absentColumn >= 0) {
      for (int column = 0; column < marks.length; column++) {
        marks[column] = (byte) (seen[column] ? '0' : '1');
      }
      batch.bytes(absentColumn).set(batch.size(), marks);
    }
    return true;
  }

  private void decode(String key, JsonParser parser, Records records, Batch batch)
      throws IOException {
    if (spellings.size() > Fields.MOST) {
      spellings.clear();
    }
    int column = spellings.computeIfAbsent(key, names::indexOf);
    if (column == ColumnNames.NONE) {
      if (!chosen) {
        throw new BadRecord(
            null,
            "it has the key %s, which the first lines lack; set \"columns\" to all that are to be read"
                .formatted(Excerpts.quote(key)));
      }
      return;
    }
    if (seen[column]) {
      throw new BadRecord(schema.column(column).name(), "the object has this key twice");
    }
    seen[column] = true;
    try {
      set(column, parser, records, batch.vector(column), batch.size());
    } catch (ValueException e) {
      throw new BadRecord(schema.column(column), e);
    } catch (StreamConstraintsException e) {
      if (parser.currentToken() != JsonToken.VALUE_STRING) {
        throw e;
      }
      throw new BadRecord(schema.column(column), ValueException.tooLarge(batch.maxValueSize()));
    }
  }

  private void set(int column, JsonParser parser, Records records, ColumnVector vector, int row)
      throws IOException {
    JsonToken token = parser.currentToken();
    boolean isJson = schema.column(column).type().kind() == DataType.Kind.JSON;
    if (token == JsonToken.VALUE_NULL && !(isJson && nullIsJson)) {
      vector.setNull(row);
    } else if (token.isStructStart()
        || (token == JsonToken.VALUE_STRING && isJson && !jsonIsText)) {
      int line = records.fields().start(0);
      int from = line + (int) parser.currentTokenLocation().getByteOffset();
      parser.skipChildren().finishToken();
      int to = line + (int) parser.currentLocation().getByteOffset();
      parsers[column].parseStandard(records.buffer(), from, to, vector, row);
    } else {
      int length = encode(parser);
      if (token == JsonToken.VALUE_STRING) {
        parsers[column].parse(text, 0, length, length == parser.getTextLength(), vector, row);
      } else {
        parsers[column].parseStandard(text, 0, length, vector, row);
      }
    }
  }

  /** Puts a scalar's text in {@link #text}, and returns its length. */
  private int encode(JsonParser parser) throws IOException {
    char[] characters = parser.getTextCharacters();
    int from = parser.getTextOffset();
    int count = parser.getTextLength();
    if (text.length < count) {
      text = new byte[count];
    }
    int all = 0;
    for (int i = 0; i < count; i++) {
      all |= characters[from + i];
      text[i] = (byte) characters[from + i];
    }
    if (all < 0x80) {
      return count;
    }
    try {
      ByteBuffer bytes = encoder.encode(CharBuffer.wrap(characters, from, count));
      text = new byte[bytes.remaining()];
      bytes.get(text);
      return text.length;
    } catch (CharacterCodingException e) {
      throw new ValueException("a \\u escape in it is half of a surrogate pair, and no character");
    }
  }
}
