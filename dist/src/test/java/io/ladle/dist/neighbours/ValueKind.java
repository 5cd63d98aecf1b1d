package io.ladle.dist.neighbours;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What a column's values mean, and so how to ask each engine for them in a form that compares. */
enum ValueKind {
  BOOLEAN,
  NUMBER,
  FLOAT,
  DOUBLE,
  TEXT,
  TEN_BITS,
  BYTES,
  DURATION,
  DATE,
  TIMESTAMP,
  INSTANT,
  // With values that ORC cannot hold for Spark, as docs/reference/orc.md says.
  OLD_DATE,
  OLD_TIMESTAMP,
  OLD_INSTANT,
  /** Days or times with the infinities among them, of which other engines can keep the order. */
  ENDLESS,
  LIST,
  // Lists whose elements each engine spells in its own way in JSON.
  FIRST_BYTES,
  FIRST_TIMESTAMP,
  FIRST_INSTANT;

  enum Engine {
    POSTGRES,
    MYSQL,
    SPARK,
    DUCKDB,
    /** Spark, asked for what its wall clock shows of an instant. */
    SPARK_BY_CLOCK;

    private Engine dialect() {
      return this == SPARK_BY_CLOCK ? SPARK : this;
    }
  }

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private static final String SPARK_WALL_CLOCK =
      ("(((unix_date(date(T)) * 24L + hour(T)) * 60 + minute(T)) * 60 + extract(SECOND FROM T))"
              + " * 1000000")
          .replace("(T)", "(cast($ AS timestamp_ntz))")
          .replace(" T)", " cast($ AS timestamp_ntz))");

  boolean isOld() {
    return name().startsWith("OLD_");
  }

  boolean hasMax() {
    return Set.of(NUMBER, DURATION, DATE, TIMESTAMP, INSTANT).contains(plain());
  }

  private boolean isFirst() {
    return name().startsWith("FIRST_");
  }

  private ValueKind plain() {
    return valueOf(name().replaceFirst("^(OLD|FIRST)_", ""));
  }

  /** What to take of a column: itself, or a list's first element. */
  String operand(Engine engine, String column) {
    if (isFirst()) {
      return engine.dialect() == Engine.SPARK ? "element_at(" + column + ", 1)" : column + "[1]";
    }
    // Neither oid nor money has every aggregate.
    return this == NUMBER && engine == Engine.POSTGRES
        ? "translate(" + column + "::text, '$,', '')::numeric"
        : column;
  }

  /** An expression that fails, or gives another value, if the operand has the wrong type. */
  String of(Engine engine, String operand) {
    List<String> byEngine =
        switch (plain()) {
          case BOOLEAN -> List.of("$::int", "$ + 0", "int(NOT NOT $)", "(NOT NOT $)::int");
          case FLOAT, DOUBLE -> List.of("$::float8", "$ * 1e0", "double($)", "$::double");
          case TEXT ->
              List.of("CASE WHEN num_nulls($) = 0 THEN concat($) END", "concat($)", "$", "$");
          case TEN_BITS -> List.of("", "lpad(bin($), 10, '0')", "$", "$");
          case BYTES -> List.of("upper(encode($, 'hex'))", "hex($)", "$", "hex($)");
          case DURATION ->
              List.of(
                  "",
                  "timestampdiff(MICROSECOND, '2000-01-01', timestamp('2000-01-01', $))",
                  "$",
                  "$");
          case DATE ->
              List.of(
                  "$ - DATE '1970-01-01'",
                  "datediff($, '1970-01-01')",
                  "unix_date($)",
                  "$ - DATE '1970-01-01'");
          case TIMESTAMP, INSTANT ->
              List.of(
                  "extract(EPOCH FROM $) * 1000000",
                  "timestampdiff(MICROSECOND, '1970-01-01', $)",
                  plain() == INSTANT && engine == Engine.SPARK
                      ? "unix_micros($)"
                      : SPARK_WALL_CLOCK,
                  "epoch_us($)");
          case ENDLESS -> Collections.nCopies(4, "rank() OVER (ORDER BY $ NULLS LAST)");
          case LIST -> List.of("to_json($)", "", "$", "to_json($)");
          default -> List.of("$", "$ + 0", "$", "$");
        };
    return byEngine.get(engine.dialect().ordinal()).replace("$", operand);
  }

  /** One spelling for what {@link #of} gave. */
  String normal(String text) {
    if (text == null) {
      return null;
    }
    return switch (plain()) {
      case TEXT, TEN_BITS, BYTES -> text;
      case FLOAT, DOUBLE ->
          Double.valueOf(text.replace("nan", "NaN").replace("inf", "Infinity")).toString();
      case LIST -> json(text);
      default -> new BigDecimal(text).stripTrailingZeros().toPlainString();
    };
  }

  private static String json(String text) {
    try {
      return JSON.writeValueAsString(plainNumbers(JSON.readValue(text, List.class)));
    } catch (JsonProcessingException e) {
      return "not a list: " + text;
    }
  }

  private static Object plainNumbers(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(ValueKind::plainNumbers).toList();
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }
}
