package io.ladle.internal.format.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import io.ladle.internal.format.text.BadRecord;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.Records;
import io.ladle.internal.format.text.ValueVisitor;
import io.ladle.internal.format.text.ValueVisitor.Token;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Shows a visitor the values that {@link ObjectDecoder} would parse. */
final class MemberScan implements ObjectDecoder.Members {
  /** No date is longer, and a visitor needs to see no more of a string than that it is none. */
  private static final int LONGEST_STRING = 128;

  private final ColumnNames names;
  private final ValueVisitor visitor;
  private final Map<String, Integer> columns = new HashMap<>();
  private byte[] text = new byte[LONGEST_STRING];

  MemberScan(Schema schema, ValueVisitor visitor) {
    names = new ColumnNames(schema.names());
    this.visitor = visitor;
  }

  void run(JsonFactory factory, Records records) throws IOException {
    while (!visitor.isDone() && records.nextInRange()) {
      try {
        if (!ObjectDecoder.isNoRow(records)) {
          ObjectDecoder.walk(factory, records, this);
        }
      } catch (BadRecord leftToTheTask) {
        // Whoever reads the rows reports it.
      }
    }
  }

  @Override
  public void accept(String key, JsonParser parser) throws IOException {
    int column = columnOf(key);
    JsonToken token = parser.currentToken();
    if (column < 0 || token == JsonToken.VALUE_NULL || !visitor.wants(column)) {
      return;
    }
    if (token.isStructStart()) {
      visitor.visit(column, Token.NESTED, text, 0, 0);
      return;
    }
    Token kind =
        token.isNumeric() ? Token.NUMBER : token.isBoolean() ? Token.BOOLEAN : Token.STRING;
    char[] characters = parser.getTextCharacters();
    int from = parser.getTextOffset();
    int count = parser.getTextLength();
    if (count > text.length && kind == Token.NUMBER) {
      text = new byte[count];
    }
    int length = kind == Token.STRING && count > LONGEST_STRING ? 0 : count;
    int all = 0;
    for (int i = 0; i < length; i++) {
      all |= characters[from + i];
      text[i] = (byte) characters[from + i];
    }
    // Text that is not ASCII is rarely a date, but may be one with a no-break space.
    if (all >= 0x80 && characters[from] <= '9') {
      byte[] encoded = parser.getText().getBytes(StandardCharsets.UTF_8);
      visitor.visit(column, kind, encoded, 0, encoded.length);
    } else {
      visitor.visit(column, kind, text, 0, all >= 0x80 ? 0 : length);
    }
  }

  private int columnOf(String key) {
    Integer column = columns.get(key);
    if (column == null) {
      if (columns.size() > Fields.MOST) {
        columns.clear();
      }
      int known = names.indexOf(key);
      column = known != ColumnNames.NONE ? known : visitor.columnOf(key);
      columns.put(key, column);
    }
    return column;
  }
}
