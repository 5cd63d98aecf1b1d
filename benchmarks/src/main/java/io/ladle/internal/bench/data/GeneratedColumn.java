package io.ladle.internal.bench.data;

/**
 * A column of a benchmark table.
 *
 * @param type in SQL that PostgreSQL and MySQL both take
 */
public record GeneratedColumn(String name, String type, boolean nullable) {

  /** How values compare. */
  enum Kind {
    NUMBER,
    TIME,
    TEXT
  }

  /** The type as a job names it. */
  public String ladleType() {
    return type.replace("bigint", "int64")
        .replaceFirst("^int$", "int32")
        .replaceFirst("^(varchar|char|text)", "string");
  }

  Kind kind() {
    return switch (type.replaceFirst("\\(.*", "")) {
      case "int", "bigint", "decimal" -> Kind.NUMBER;
      case "date", "timestamp" -> Kind.TIME;
      default -> Kind.TEXT;
    };
  }
}
