package io.ladle.internal.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Replaces every match within the values of some string columns, from left to right. */
public final class Replace extends NamedTransform {
  private static final Option<List<String>> COLUMNS =
      Binding.columnList("The string columns to change.");
  private static final Option<String> FIND =
      Option.text("find", "The text to look for.")
          .where(text -> !text.isEmpty(), "a text that is not empty")
          .required();
  private static final Option<String> REPLACEMENT =
      Option.text("replacement", "The text that takes its place. With \"\" the match is removed.")
          .required();
  private static final Option<Boolean> REGEX =
      Option.flag("regex", "Whether \"find\" is a Java regular expression.").orElse(false);

  public Replace() {
    super(
        "replace",
        "Replaces a text or a regular expression within strings",
        COLUMNS,
        FIND,
        REPLACEMENT,
        REGEX);
  }

  @Override
  public void check(Options options, Problems problems) {
    if (!options.get(REGEX)) {
      return;
    }
    try {
      Pattern pattern = Pattern.compile(options.get(FIND));
      // With an empty alternative it matches the empty text, which tries out the replacement.
      Matcher trial = Pattern.compile("|" + pattern.pattern()).matcher("");
      if (trial.find()) {
        trial.appendReplacement(new StringBuilder(), options.get(REPLACEMENT));
      }
    } catch (PatternSyntaxException e) {
      problems.add(
          FIND.name(),
          "is not a regular expression: %s near character %s"
              .formatted(e.getDescription(), e.getIndex() + 1));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      problems.add(
          REPLACEMENT.name(),
          e.getMessage() + "; $1 is the first group in brackets, and \\\\$ is a dollar sign");
    }
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Reshaping.Output> outputs = Reshaping.unchanged(input);
    String find = options.get(FIND);
    String replacement = options.get(REPLACEMENT);
    binding.forEach(
        options.get(COLUMNS),
        (key, i) -> {
          Column was = input.column(i);
          if (was.type().kind() != DataType.Kind.STRING) {
            binding.fault(
                key,
                "\"%s\" is %s, not a string; cast it first, or set it to \"string\" in the source's \"types\""
                    .formatted(was.name(), was.type()));
          }
          Reshaping.Cell cell =
              options.get(REGEX)
                  ? byPattern(i, Pattern.compile(find).matcher(""), replacement)
                  : byText(i, find.getBytes(UTF_8), replacement.getBytes(UTF_8));
          Column column = was.withType(DataType.STRING);
          outputs.set(i, new Reshaping.Computed(column, Reshaping.unlessNull(i, cell), false));
        });
    return binding.giving(outputs);
  }

  /** Works on bytes, since in UTF-8 no character's bytes lie within another's. */
  private static Reshaping.Cell byText(int from, byte[] find, byte[] replacement) {
    return (input, row, out, outRow) -> {
      BytesVector values = input.bytes(from);
      BytesVector result = (BytesVector) out;
      byte[] text = values.buffer();
      int start = values.start(row);
      int end = start + values.length(row);
      int first = indexOf(find, text, start, end);
      long length = (long) end - start;
      for (int hit = first; hit < end; hit = indexOf(find, text, hit + find.length, end)) {
        length += replacement.length - find.length;
      }
      checkSize(length, result);
      int at = result.allocate(outRow, (int) length);
      for (int hit = first; hit < end; hit = indexOf(find, text, start, end)) {
        System.arraycopy(text, start, result.buffer(), at, hit - start);
        at += hit - start;
        System.arraycopy(replacement, 0, result.buffer(), at, replacement.length);
        at += replacement.length;
        start = hit + find.length;
      }
      System.arraycopy(text, start, result.buffer(), at, end - start);
    };
  }

  /** Where the next match starts, or else {@code end}. */
  private static int indexOf(byte[] find, byte[] text, int start, int end) {
    for (int at = start; at <= end - find.length; at++) {
      if (text[at] == find[0] && Arrays.equals(find, 0, find.length, text, at, at + find.length)) {
        return at;
      }
    }
    return end;
  }

  private static Reshaping.Cell byPattern(int from, Matcher matcher, String replacement) {
    CharsetEncoder strict = UTF_8.newEncoder();
    return (input, row, out, outRow) -> {
      BytesVector result = (BytesVector) out;
      StringBuilder text = new StringBuilder();
      matcher.reset(input.bytes(from).getString(row));
      try {
        while (matcher.find()) {
          matcher.appendReplacement(text, replacement);
          checkSize(text.length(), result);
        }
        ByteBuffer bytes =
            strict.encode(CharBuffer.wrap(matcher.appendTail(text).toString().toCharArray()));
        result.set(outRow, bytes.array(), bytes.arrayOffset(), bytes.limit());
      } catch (StackOverflowError e) {
        throw new ValueException(
            "the value is too long for this regular expression; write [ab]* in place of (a|b)*");
      } catch (CharacterCodingException e) {
        throw new ValueException(
            "the regular expression matches in the middle of a character; make it match at least one");
      }
    };
  }

  private static void checkSize(long length, BytesVector result) {
    long limit = Math.min(result.maxValueSize(), 1L << 30);
    if (length > limit) {
      throw ValueException.tooLarge(limit);
    }
  }
}
