package io.ladle.dialect.mysql.internal.read;

import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.dialect.mysql.internal.driver.Client;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.UnaryOperator;

/** How each type is compared, sorted and written as a cut point. */
final class Orderings {
  /**
   * The most characters of a key: those of the longest index on utf8mb4. The server sorts by a
   * prefix of a long value but compares all of it, and cut points out of order would repeat rows.
   * Sessions sort at least this far.
   */
  private static final int KEY_LENGTH = 768;

  /** The most characters of a value that is sorted by its bytes, and not by their digest. */
  private static final int BYTEWISE_LENGTH = 255;

  private static final Set<String> ASCII_SUPERSETS =
      Set.of("utf8mb4", "utf8mb3", "utf8", "latin1", "ascii");
  private static final MySqlSyntax SYNTAX = new MySqlSyntax();

  private Orderings() {}

  static Ordering of(MySqlType type, SqlColumn column) {
    return switch (type) {
      case TINYINT,
          TINYINT_UNSIGNED,
          SMALLINT,
          SMALLINT_UNSIGNED,
          MEDIUMINT,
          MEDIUMINT_UNSIGNED,
          INT,
          INT_UNSIGNED,
          BIGINT,
          BIGINT_UNSIGNED,
          DECIMAL,
          YEAR,
          NULL ->
          numbers();
      // With an exponent the literal is a double, and not a decimal.
      case FLOAT, DOUBLE ->
          written(text -> text.contains("e") ? text : text + "e0")
              .selecting(MySqlTypes::widened)
              .bytewiseBy(name -> "CAST(" + MySqlTypes.widened(name) + " AS BINARY)");
      // ENUM and SET sort by number but compare with text as text.
      case BIT, ENUM, SET -> by(MySqlTypes::unsigned, numbers());
      // A typed literal would refuse a zero date.
      case DATE, DATETIME, TIMESTAMP, UUID, INET4, INET6 -> written(SYNTAX::literal);
      case TIME -> written(text -> "TIME" + SYNTAX.literal(text));
      case CHAR, VARCHAR, BINARY, VARBINARY -> strings(column.precision());
      case TINYTEXT, TINYBLOB -> strings(BYTEWISE_LENGTH);
      case TEXT, MEDIUMTEXT, LONGTEXT, BLOB, MEDIUMBLOB, LONGBLOB -> strings(0);
      case JSON, GEOMETRY, VECTOR ->
          by(Orderings::digest, written(hex -> "X'" + hex + "'"))
              .selecting(name -> "SHA2(" + name + ", 256)");
    };
  }

  private static Ordering numbers() {
    return written(text -> new BigDecimal(text).toPlainString());
  }

  private static Ordering by(UnaryOperator<String> expression, Ordering values) {
    return new Ordering(expression, expression, values.literal(), expression);
  }

  /**
   * Cut points travel as bytes in the column's own character set, since a conversion may not be
   * reversible. A literal takes the collation of the column that it is compared with.
   */
  private static Ordering strings(int length) {
    boolean bounded = length > 0;
    UnaryOperator<String> key =
        bounded && length <= KEY_LENGTH
            ? UnaryOperator.identity()
            : name -> "LEFT(" + name + ", " + KEY_LENGTH + ")";
    return written(Orderings::stringLiteral)
        .keyedBy(key)
        .selecting(name -> "CONCAT(CHARSET(" + name + "), ' ', HEX(" + key.apply(name) + "))")
        .bytewiseBy(
            bounded && length <= BYTEWISE_LENGTH
                ? name -> "CAST(" + name + " AS BINARY)"
                : Orderings::digest);
  }

  private static String stringLiteral(String charsetAndHex) {
    int space = charsetAndHex.indexOf(' ');
    String charset = charsetAndHex.substring(0, space);
    String hex = charsetAndHex.substring(space + 1);
    String text = new String(HexFormat.of().parseHex(hex), StandardCharsets.ISO_8859_1);
    return ASCII_SUPERSETS.contains(charset) && MySqlSyntax.isPlain(text)
        ? SYNTAX.literal(text)
        : "_" + charset + " X'" + hex + "'";
  }

  /** Depends on every byte, yet is too short for a sort to cut. */
  private static String digest(String name) {
    return "UNHEX(SHA2(" + name + ", 256))";
  }

  /** An ordering whose literals are made from the server's text, which no driver has touched. */
  private static Ordering written(UnaryOperator<String> toSql) {
    return Ordering.of(
        (result, column) -> {
          byte[] cell = Client.of(result).cell(result, column);
          return cell == null ? null : toSql.apply(new String(cell, StandardCharsets.UTF_8));
        });
  }
}
