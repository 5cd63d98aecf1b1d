package io.ladle.api.condition;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;

/** One side of a comparison. */
sealed interface Operand {
  /** Where it stands in the condition. */
  Tokens.Token token();

  /** The input's column number {@code index}. */
  record Field(Tokens.Token token, Column column, int index) implements Operand {
    DataType type() {
      return column.type();
    }

    /** Such as "price" is int32. */
    String described() {
      return "\"" + column.name() + "\" is " + column.type();
    }
  }

  /** A value, which takes its type from the column that it is compared with. */
  record Literal(Tokens.Token token) implements Operand {}
}
