package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.SqlSyntax;

/** Standard SQL, as the connector's sessions read it, with names folded to lower case. */
final class PostgresSyntax implements SqlSyntax {
  /** The server folds only the ASCII letters. */
  @Override
  public String fold(String unquoted) {
    char[] letters = unquoted.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] >= 'A' && letters[i] <= 'Z') {
        letters[i] = Character.toLowerCase(letters[i]);
      }
    }
    return new String(letters);
  }
}
