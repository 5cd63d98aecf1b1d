package io.ladle.api.condition;

import io.ladle.api.condition.Tokens.Kind;
import io.ladle.api.condition.Tokens.Token;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Reads a condition by recursive descent.
 *
 * <pre>
 * any  = all {OR all}
 * all  = term {AND term}
 * term = NOT term | "(" any ")" | operand sign operand | column IS [NOT] NULL | column
 *      | column [NOT] (IN "(" operand {"," operand} ")" | BETWEEN operand AND operand | LIKE text)
 * </pre>
 */
public final class ConditionParser {
  private static final int MAX_DEPTH = 100;
  private static final IntPredicate EQUAL = order -> order == 0;
  private static final IntPredicate AT_LEAST = order -> order >= 0;
  private static final IntPredicate AT_MOST = order -> order <= 0;
  private static final Map<String, IntPredicate> SIGNS =
      Map.of(
          "=",
          EQUAL,
          "==",
          EQUAL,
          "<>",
          EQUAL.negate(),
          "!=",
          EQUAL.negate(),
          ">=",
          AT_LEAST,
          "<",
          AT_LEAST.negate(),
          "<=",
          AT_MOST,
          ">",
          AT_MOST.negate());

  private final Tokens tokens;
  private final Schema schema;
  private final ToIntFunction<String> columns;

  private ConditionParser(String text, Schema schema, ToIntFunction<String> columns) {
    tokens = new Tokens(text);
    this.schema = schema;
    this.columns = columns;
  }

  /**
   * The condition that a text states.
   *
   * @param columns gives the number of a named column, or throws as this method does
   * @throws IllegalArgumentException with a message for the user
   */
  public static Condition parse(String text, Schema schema, ToIntFunction<String> columns) {
    ConditionParser parser = new ConditionParser(text, schema, columns);
    Condition condition = parser.any(0);
    if (parser.tokens.peek().kind() != Kind.END) {
      throw Tokens.expected(parser.tokens.peek(), "AND, OR or the end");
    }
    return condition;
  }

  private Condition any(int depth) {
    return Condition.any(
        separatedBy("or", () -> Condition.all(separatedBy("and", () -> term(depth)))));
  }

  private List<Condition> separatedBy(String separator, Supplier<Condition> part) {
    List<Condition> parts = new ArrayList<>();
    do {
      parts.add(part.get());
    } while (tokens.skip(separator));
    return parts;
  }

  private Condition term(int depth) {
    if (depth > MAX_DEPTH) {
      throw tokens.peek().fault("a condition nests at most " + MAX_DEPTH + " deep");
    }
    if (tokens.skip("not")) {
      return term(depth + 1).not();
    }
    if (tokens.skip("(")) {
      Condition inner = any(depth + 1);
      tokens.expect(")");
      return inner;
    }
    Operand left = operand();
    IntPredicate sign = tokens.peek().kind() == Kind.SIGN ? SIGNS.get(tokens.peek().text()) : null;
    if (sign == null) {
      return test(field(left));
    }
    tokens.take();
    Operand right = operand();
    return left instanceof Operand.Field field
        ? Comparisons.of(field, sign, right)
        : Comparisons.of(field(right), order -> sign.test(-order), left);
  }

  private static Operand.Field field(Operand operand) {
    if (operand instanceof Operand.Field field) {
      return field;
    }
    throw operand
        .token()
        .fault("expected a column; single quotes make a text, and double quotes a name");
  }

  private Condition test(Operand.Field field) {
    int column = field.index();
    if (tokens.skip("is")) {
      boolean wanted = !tokens.skip("not");
      tokens.expect("null");
      return (batch, row) -> Condition.Truth.of(batch.vector(column).isNull(row) == wanted);
    }
    boolean negated = tokens.skip("not");
    Condition condition;
    if (tokens.skip("in")) {
      tokens.expect("(");
      condition = Condition.any(separatedBy(",", () -> Comparisons.of(field, EQUAL, operand())));
      tokens.expect(")");
    } else if (tokens.skip("between")) {
      Condition low = Comparisons.of(field, AT_LEAST, operand());
      tokens.expect("and");
      condition = Condition.all(List.of(low, Comparisons.of(field, AT_MOST, operand())));
    } else if (tokens.skip("like")) {
      condition = like(field, tokens.take());
    } else if (!negated && field.type().kind() == DataType.Kind.BOOLEAN) {
      condition =
          Comparisons.of(
              field, EQUAL, new Operand.Literal(new Token(Kind.WORD, "true", field.token().at())));
    } else {
      throw Tokens.expected(tokens.peek(), "=, <>, <, <=, >, >=, IS NULL, IN, BETWEEN or LIKE");
    }
    return negated ? condition.not() : condition;
  }

  private static Condition like(Operand.Field field, Token pattern) {
    if (field.type().kind() != DataType.Kind.STRING) {
      throw field.token().fault(field.described() + ", and LIKE takes a string; cast it first");
    }
    if (pattern.kind() != Kind.TEXT) {
      throw Tokens.expected(pattern, "a pattern in single quotes");
    }
    return new Like(field.index(), pattern.text());
  }

  private Operand operand() {
    Token token = tokens.take();
    if (token.kind() == Kind.TEXT
        || token.kind() == Kind.NUMBER
        || token.is("true")
        || token.is("false")) {
      return new Operand.Literal(token);
    }
    if (token.is("null")) {
      throw token.fault("nothing is equal to NULL; write IS NULL or IS NOT NULL");
    }
    if (token.kind() != Kind.WORD && token.kind() != Kind.QUOTED_NAME) {
      throw Tokens.expected(token, "a column or a value");
    }
    if (tokens.peek().kind() == Kind.TEXT
        && Stream.of("date", "time", "timestamp").anyMatch(token::is)) {
      return new Operand.Literal(tokens.take());
    }
    if (tokens.peek().is("(")) {
      throw token.fault("a filter has no functions; use the source's \"where\" for those");
    }
    try {
      int index = columns.applyAsInt(token.text());
      return new Operand.Field(token, schema.column(index), index);
    } catch (IllegalArgumentException unknown) {
      throw token.fault(unknown.getMessage() + " (a text goes in single quotes)");
    }
  }
}
