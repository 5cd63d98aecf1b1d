package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnBinder;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Refuses text that the database's character set lacks, which the driver or the server would
 * replace without a word. Where that set is not Unicode, the server is asked once about each
 * character.
 */
final class CharacterCheck implements ColumnBinder {
  private static final Set<String> UNICODE = Set.of("AL32UTF8", "UTF8", "UTFE");
  private static final String NAME =
      "SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'";
  private static final String ROUND_TRIP = "SELECT ASCIISTR(TO_CHAR(UNISTR(?))) FROM dual";
  private static final int LAST_ASCII = 0x7f;

  private final ColumnBinder binder;
  private final BitSet lost = new BitSet();
  private final BitSet kept = new BitSet();
  private @Nullable String characterSet;
  private boolean unicode;

  private CharacterCheck(ColumnBinder binder) {
    this.binder = binder;
  }

  static ColumnBinding around(ColumnBinding text) {
    return new ColumnBinding(
        text.type(), text.parameter(), text.nullType(), new CharacterCheck(text.binder()));
  }

  @Override
  public void bind(PreparedStatement to, int at, ColumnVector from, int row) throws SQLException {
    if (characterSet == null) {
      characterSet = Sql.texts(to.getConnection(), NAME).get(0);
      unicode = UNICODE.contains(characterSet);
    }
    if (!unicode) {
      check(to.getConnection(), ((BytesVector) from).getString(row));
    }
    binder.bind(to, at, from, row);
  }

  private void check(Connection connection, String text) throws SQLException {
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int character = text.codePointAt(i);
      if (character > LAST_ASCII && !kept.get(character)) {
        if (lost.get(character) || !survives(connection, character)) {
          lost.set(character);
          throw new ValueException(
              "the database's character set %s lacks U+%04X; load the text into an NVARCHAR2 or NCLOB"
                  .formatted(characterSet, character));
        }
        kept.set(character);
      }
    }
  }

  private static boolean survives(Connection connection, int character) throws SQLException {
    String escaped =
        Character.toString(character)
            .chars()
            .mapToObj(unit -> "\\" + HexFormat.of().toHexDigits((char) unit))
            .collect(Collectors.joining());
    try {
      return escaped.equalsIgnoreCase(Sql.texts(connection, ROUND_TRIP, escaped).get(0));
    } catch (SQLException e) {
      if (e.getErrorCode() != OracleErrors.CHARACTER_LOST) {
        throw e;
      }
      return false;
    }
  }
}
