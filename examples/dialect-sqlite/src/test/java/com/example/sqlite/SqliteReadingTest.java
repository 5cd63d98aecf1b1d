package com.example.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.dialect.Dialect;
import io.ladle.testkit.Login;
import io.ladle.testkit.ReadingContract;
import io.ladle.testkit.SourceRun;
import io.ladle.testkit.Trait;
import io.ladle.testkit.TypeCase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SqliteReadingTest extends ReadingContract {
  @TempDir static Path folder;

  @Override
  protected Dialect dialect() {
    return new SqliteDialect();
  }

  /** With a write-ahead log, the suite can write while it reads. */
  @Override
  protected Login createDatabase() {
    try {
      Path file = Files.createFile(folder.resolve("contract.db"));
      return new Login(
          "jdbc:sqlite:" + file + "?journal_mode=WAL&synchronous=OFF", "", "", () -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected Set<Trait> traits() {
    return Set.of(Trait.QUOTES_IN_NAMES);
  }

  @Override
  protected String sqlType(String standard) {
    return standard.startsWith("VARCHAR") ? standard + " COLLATE NOCASE" : standard;
  }

  @Override
  protected String literal(String standard, String text) {
    return dialect().syntax().literal(text);
  }

  @Override
  protected List<TypeCase> typeCases() {
    return List.of(
        TypeCase.of("INTEGER", "int64").with("-9223372036854775808").with("9223372036854775807"),
        TypeCase.of("REAL", "float64").with("0.30000000000000004").with("9e999", "Infinity"),
        TypeCase.of("TEXT", "string").with("''", "").with("'NULL'", "NULL").with("'城🚲'", "城🚲"),
        TypeCase.of("BLOB", "binary").with("X''", "\\x").with("X'00ff'", "\\x00ff"),
        TypeCase.of("DECIMAL(10,2)", "string").with("0.99").with("7").with("'n/a'", "n/a"),
        TypeCase.of("DATETIME", "string").with("'2024-02-29 09:30:00'", "2024-02-29 09:30:00"));
  }

  @Test
  void textInAnIntegerColumnIsRefusedUntilTheColumnIsAString() throws Exception {
    execute("CREATE TABLE loose (n INTEGER)", "INSERT INTO loose VALUES (1), ('many')");
    try (SourceRun run = plan(Map.of("table", "loose"), 1)) {
      assertThatThrownBy(run::rows).hasMessageContainingAll("column \"n\"", "\"types\"");
    }
    try (SourceRun run = plan(Map.of("table", "loose", "types", Map.of("n", "string")), 1)) {
      assertThat(run.rows()).containsExactly(List.of("1"), List.of("many"));
    }
  }
}
