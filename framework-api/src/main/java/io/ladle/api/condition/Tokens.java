package io.ladle.api.condition;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words and signs of a condition, taken from left to right. */
final class Tokens {
  /** The kinds of token, in the order of their groups in the pattern. */
  enum Kind {
    TEXT,
    QUOTED_NAME,
    NUMBER,
    WORD,
    SIGN,
    END
  }

  /** One token, without its quotes, that starts at character {@code at} from 1. */
  record Token(Kind kind, String text, int at) {
    boolean is(String keyword) {
      return (kind == Kind.WORD || kind == Kind.SIGN) && text.equalsIgnoreCase(keyword);
    }

    IllegalArgumentException fault(String message) {
      return new IllegalArgumentException(
          (kind == Kind.END ? "at the end" : "at character " + at) + ": " + message);
    }
  }

  private static final Pattern TOKEN =
      Pattern.compile(
          "('(?:[^']++|'')*+')"
              + "|(\"(?:[^\"]++|\"\")*+\"|`(?:[^`]++|``)*+`)"
              + "|([-+]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
              + "|([\\p{L}_][\\p{L}\\p{M}\\p{N}_$#]*)"
              + "|(<>|[<>!=]=|[^\\s\\p{Z}])");

  private final List<Token> tokens = new ArrayList<>();
  private int next;

  Tokens(String condition) {
    Matcher match = TOKEN.matcher(condition);
    while (match.find()) {
      int group = 1;
      while (match.group(group) == null) {
        group++;
      }
      Kind kind = Kind.values()[group - 1];
      Token token = new Token(kind, unquote(kind, match.group()), match.start() + 1);
      if (kind == Kind.SIGN && "'\"`".contains(token.text())) {
        throw token.fault("this quote is not closed; within a text, write a quote twice");
      }
      if (kind == Kind.SIGN && "\u2018\u2019\u201c\u201d".contains(token.text())) {
        throw token.fault("this is a curly quote; write a straight one (')");
      }
      tokens.add(token);
    }
    tokens.add(new Token(Kind.END, "", condition.length() + 1));
  }

  private static String unquote(Kind kind, String written) {
    if (kind != Kind.TEXT && kind != Kind.QUOTED_NAME) {
      return written;
    }
    String quote = written.substring(0, 1);
    return written.substring(1, written.length() - 1).replace(quote + quote, quote);
  }

  Token peek() {
    return tokens.get(Math.min(next, tokens.size() - 1));
  }

  Token take() {
    Token token = peek();
    next++;
    return token;
  }

  /** Takes the next token if it is the given keyword or sign. */
  boolean skip(String keyword) {
    boolean found = peek().is(keyword);
    next += found ? 1 : 0;
    return found;
  }

  void expect(String keyword) {
    if (!skip(keyword)) {
      throw expected(peek(), "\"" + keyword + "\"");
    }
  }

  static IllegalArgumentException expected(Token found, String what) {
    return found.fault(
        "expected " + what + (found.kind() == Kind.END ? "" : ", but found " + found.text()));
  }
}
