package io.ladle.internal.codegen;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.lib.db.DBWritable;

/**
 * Fills in templates of Java code. A template names classes plainly, and JavaPoet imports or
 * qualifies them. Users' text is never part of a template.
 */
public final class Code {
  private static final Map<String, Class<?>> CLASSES =
      Stream.of(
              ArrayList.class,
              Arrays.class,
              BigDecimal.class,
              BigInteger.class,
              Boolean.class,
              ByteBuffer.class,
              BytesWritable.class,
              CharBuffer.class,
              CharSequence.class,
              CharacterCodingException.class,
              Collections.class,
              DBWritable.class,
              DataInput.class,
              DataOutput.class,
              DateTimeException.class,
              DateTimeFormatter.class,
              Double.class,
              Duration.class,
              Float.class,
              IOException.class,
              IllegalArgumentException.class,
              IllegalStateException.class,
              Instant.class,
              Integer.class,
              LinkedHashMap.class,
              List.class,
              LocalDate.class,
              LocalDateTime.class,
              LocalTime.class,
              Locale.class,
              Long.class,
              Map.class,
              MapWritable.class,
              Math.class,
              NullWritable.class,
              Object.class,
              OffsetDateTime.class,
              Override.class,
              PreparedStatement.class,
              ResultSet.class,
              SQLException.class,
              StandardCharsets.class,
              String.class,
              StringBuilder.class,
              StringJoiner.class,
              Text.class,
              Types.class,
              UUID.class,
              Writable.class,
              WritableUtils.class,
              ZoneOffset.class,
              ClassCastException.class)
          .collect(Collectors.toUnmodifiableMap(Class::getSimpleName, type -> type));

  /** A literal, a place for an argument, or a word. */
  private static final Pattern PART =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)'|\\$[LT]|\\w+");

  private static final Pattern GUARD = Pattern.compile("(?m)^\\[(!?)(\\w+)] (.*\\n)");

  private Code() {}

  /** Whether generated code refers to a class of this name. */
  static boolean uses(String simpleName) {
    return CLASSES.containsKey(simpleName);
  }

  /** A template, with an argument for each of JavaPoet's {@code $L} and {@code $T}. */
  static CodeBlock of(String template, Object... arguments) {
    List<Object> filled = new ArrayList<>();
    Iterator<Object> given = List.of(arguments).iterator();
    String format =
        PART.matcher(template)
            .replaceAll(
                part -> {
                  Class<?> named = CLASSES.get(part.group());
                  if (named != null || part.group().startsWith("$")) {
                    filled.add(named == null ? given.next() : named);
                  }
                  return Matcher.quoteReplacement(named == null ? part.group() : "$T");
                });
    return CodeBlock.of(format, filled.toArray());
  }

  /** A template's lines, of which "[x] ..." stays only if x is on, and "[!x] ..." only if not. */
  static String select(Set<String> on, String template) {
    return GUARD
        .matcher(template)
        .replaceAll(
            line ->
                on.contains(line.group(2)) == line.group(1).isEmpty()
                    ? Matcher.quoteReplacement(line.group(3))
                    : "");
  }

  /** A string literal. JavaPoet's own breaks the line at a Unicode line separator. */
  public static CodeBlock text(String text) {
    return CodeBlock.of("\"$L\"", StringEscapeUtils.escapeJava(text));
  }

  public static CodeBlock character(char mark) {
    return CodeBlock.of(
        "'$L'",
        switch (mark) {
          case '\t' -> "\\t";
          case '\n' -> "\\n";
          case '\'', '\\' -> "\\" + mark;
          default -> Character.isISOControl(mark) ? "\\%03o".formatted((int) mark) : "" + mark;
        });
  }

  public static MethodSpec.Builder method(String name) {
    return MethodSpec.methodBuilder(name).addModifiers(Modifier.PUBLIC);
  }

  public static MethodSpec.Builder override(String name) {
    return method(name).addAnnotation(Override.class);
  }

  public static MethodSpec.Builder helper(Class<?> returned, String name) {
    return MethodSpec.methodBuilder(name)
        .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
        .returns(returned);
  }

  public static FieldSpec constant(TypeName type, String name, CodeBlock value) {
    return FieldSpec.builder(type, name, Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
        .initializer(value)
        .build();
  }
}
