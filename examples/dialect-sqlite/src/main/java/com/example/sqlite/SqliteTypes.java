package com.example.sqlite;

import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.ColumnReader;
import io.ladle.api.dialect.ColumnReaders;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TypeMapping;
import io.ladle.api.option.Options;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;

/**
 * SQLite's types. A column's declared type is only a preference, and any row may hold a value of
 * another, so the readers check each value and never let the driver convert it.
 */
final class SqliteTypes implements TypeMapping {
  /** SQLite's {@code quote} writes an exact literal for a value of any type. */
  private static final Ordering ORDERING =
      Ordering.ofText(UnaryOperator.identity())
          .selecting(column -> "NULLIF(quote(" + column + "), 'NULL')")
          .bytewiseBy(column -> "quote(" + column + ") COLLATE BINARY");

  /** Follows SQLite's rules for a column's affinity. Dates and decimals arrive as their text. */
  @Override
  public Optional<ColumnMapping> map(SqlColumn column, Options options) {
    String declared = column.typeName().toUpperCase(Locale.ROOT);
    if (declared.contains("INT")) {
      return strict(DataType.INT64, Codes.SQLITE_INTEGER, ColumnReaders.longs());
    }
    if (declared.matches(".*(CHAR|CLOB|TEXT).*")) {
      return asText(column, options);
    }
    if (declared.contains("BLOB")) {
      return strict(DataType.BINARY, Codes.SQLITE_BLOB, ColumnReaders.bytes());
    }
    if (declared.matches(".*(REAL|FLOA|DOUB).*")) {
      return strict(DataType.FLOAT64, Codes.SQLITE_FLOAT, ColumnReaders.doubles());
    }
    return asText(column, options);
  }

  /** Text as it is, and all else as its literal, which keeps every digit of a number. */
  @Override
  public Optional<ColumnMapping> asText(SqlColumn column, Options options) {
    return Optional.of(
        ColumnMapping.of(DataType.STRING, ColumnReaders.strings())
            .selecting(
                name -> "iif(typeof(%1$s) IN ('text', 'null'), %1$s, quote(%1$s))".formatted(name))
            .ordered(ORDERING));
  }

  private static Optional<ColumnMapping> strict(DataType type, int storage, ColumnReader reader) {
    ColumnReader checked =
        (result, column, into, row) -> {
          CoreStatement statement = (CoreStatement) result.getStatement();
          int found =
              statement.pointer.safeRunInt((db, query) -> db.column_type(query, column - 1));
          if (found != storage && found != Codes.SQLITE_NULL) {
            throw new ValueException(
                "a value is not of the declared type, "
                    + type
                    + "; make the column \"string\" in \"types\"");
          }
          reader.read(result, column, into, row);
        };
    return Optional.of(ColumnMapping.of(type, checked).ordered(ORDERING));
  }
}
