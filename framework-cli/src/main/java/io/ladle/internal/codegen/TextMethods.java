package io.ladle.internal.codegen;

import com.google.common.collect.ImmutableMap;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;
import org.apache.hadoop.io.Text;

/** The methods that print a record as delimited text, and parse it. */
final class TextMethods {
  private final ClassName self;
  private final List<Property> properties;
  private final TextRules rules;
  private final Set<String> on = new HashSet<>();

  TextMethods(ClassName self, List<Property> properties, TextRules rules) {
    this.self = self;
    this.properties = properties;
    this.rules = rules;
    boolean quote = !rules.quote().isEmpty();
    boolean escape = !rules.escape().isEmpty();
    Map.of(
            "csv",
            rules.csv(),
            "quote",
            quote,
            "quoteAll",
            rules.quoteAll(),
            "escape",
            escape,
            "marks",
            quote || escape,
            "doubling",
            quote && !escape,
            "escapeQuote",
            quote && escape,
            "escapeParts",
            escape && !quote,
            "quoteParts",
            quote && !rules.quoteAll() && !rules.csv(),
            "quoteNull",
            quote && rules.csv())
        .forEach(
            (name, holds) -> {
              if (holds) {
                on.add(name);
              }
            });
  }

  List<FieldSpec> constants() {
    List<FieldSpec> constants = new ArrayList<>();
    ImmutableMap.of(
            "DELIMITER",
            rules.delimiter(),
            "TERMINATOR",
            rules.terminator(),
            "QUOTE",
            rules.quote(),
            "ESCAPE",
            rules.escape())
        .forEach(
            (name, mark) -> {
              if (!mark.isEmpty()) {
                constants.add(Code.constant(TypeName.CHAR, name, Code.character(mark.charAt(0))));
              }
            });
    return constants;
  }

  List<MethodSpec> methods() {
    List<MethodSpec> methods =
        new ArrayList<>(
            List.of(
                format(),
                Code.override("toString")
                    .returns(String.class)
                    .addStatement("return line()")
                    .build(),
                print()));
    methods.addAll(parsers());
    methods.addAll(List.of(assignTexts(), split(), nullText(), fromText(), toText()));
    if (on.contains("marks")) {
      methods.add(encode());
    }
    return methods;
  }

  private CodeBlock code(String template) {
    return Code.of(Code.select(on, template));
  }

  private MethodSpec format() {
    MethodSpec.Builder format =
        Code.method("format")
            .returns(String.class)
            .addJavadoc(
                "The record as delimited text, with no terminator, that parses back to the same values.\n");
    if (!on.contains("quoteNull")) {
      format
          .addJavadoc(
              "\n@throws $T if the text of a value would be ambiguous\n",
              IllegalStateException.class)
          .addCode(
              code(
                  """
              Object[] values = values();
              for (int i = 0; i < values.length; i++) {
                String text = values[i] == null ? null : toText(values[i]);
              [marks]   if (nullText(i).equals(text)) {
              [!marks]   if (text != null
              [!marks]       && (text.equals(nullText(i)) || text.indexOf(DELIMITER) >= 0 || text.indexOf(TERMINATOR) >= 0)) {
                  throw new IllegalStateException("column " + COLUMNS.get(i) + ": the value would be read as NULL or as"
                      + " several; generate this class for csv, or with an escape and another null");
                }
              }
              """));
    }
    return format.addStatement("return line()").build();
  }

  private MethodSpec print() {
    return MethodSpec.methodBuilder("line")
        .addModifiers(Modifier.PRIVATE)
        .returns(String.class)
        .addCode(
            code(
                """
        StringJoiner line = new StringJoiner(String.valueOf(DELIMITER));
        Object[] values = values();
        for (int i = 0; i < values.length; i++) {
        """
                    + (on.contains("quoteNull")
                        ? """
          line.add(values[i] == null ? nullText(i) : encode(toText(values[i]), i));
        """
                        : """
        [marks]   line.add(encode(values[i] == null ? nullText(i) : toText(values[i])));
        [!marks]   line.add(values[i] == null ? nullText(i) : toText(values[i]));
        """)
                    + """
        }
        return line.toString();
        """))
        .build();
  }

  private MethodSpec encode() {
    MethodSpec.Builder encode =
        Code.helper(String.class, "encode").addParameter(String.class, "text");
    if (on.contains("quoteNull")) {
      encode.addParameter(int.class, "column");
    }
    return encode
        .addCode(
            code(
                """
        [quoteAll] boolean enclose = true;
        [quoteParts] boolean enclose = text.indexOf(DELIMITER) >= 0 || text.indexOf(TERMINATOR) >= 0;
        [quoteNull] boolean enclose = text.isEmpty() || text.equals(nullText(column));
        StringBuilder field = new StringBuilder();
        for (char c : text.toCharArray()) {
        [quoteNull]   enclose |= c == DELIMITER || c == TERMINATOR || c == '\\r';
        [escapeQuote]   if (c == ESCAPE || c == QUOTE) {
        [escapeParts]   if (c == ESCAPE || c == DELIMITER || c == TERMINATOR) {
        [escape]     field.append(ESCAPE);
        [doubling]   if (c == QUOTE) {
        [doubling]     enclose = true;
        [doubling]     field.append(QUOTE);
          }
          field.append(c);
        }
        [quote] return enclose ? QUOTE + field.toString() + QUOTE : field.toString();
        [!quote] return field.toString();
        """))
        .build();
  }

  private List<MethodSpec> parsers() {
    return List.of(
        parser(CharSequence.class, "assignTexts(split(line));\nreturn this;\n")
            .addJavadoc(
                """
                Sets every field from one record of delimited text, with or without its terminator.
                Bytes are read as UTF-8, and a buffer keeps its position.

                @throws $T if it is not such a record; then no field changes
                """,
                IllegalArgumentException.class)
            .build(),
        parser(Text.class, "return parse(ByteBuffer.wrap(line.getBytes(), 0, line.getLength()));\n")
            .build(),
        parser(byte[].class, "return parse(ByteBuffer.wrap(line));\n").build(),
        parser(
                ByteBuffer.class,
                """
            try {
              return parse(StandardCharsets.UTF_8.newDecoder().decode(line.duplicate()));
            } catch (CharacterCodingException e) {
              throw new IllegalArgumentException("the line is not UTF-8", e);
            }
            """)
            .build(),
        parser(char[].class, "return parse(CharBuffer.wrap(line));\n").build(),
        parser(CharBuffer.class, "return parse((CharSequence) line);\n").build());
  }

  private MethodSpec.Builder parser(Class<?> line, String body) {
    return Code.method("parse").returns(self).addParameter(line, "line").addCode(code(body));
  }

  private MethodSpec assignTexts() {
    return MethodSpec.methodBuilder("assignTexts")
        .addModifiers(Modifier.PRIVATE)
        .addParameter(ParameterizedTypeName.get(List.class, String.class), "texts")
        .addCode(
            code(
                """
            if (texts.size() != COLUMNS.size()) {
              throw new IllegalArgumentException("the line has " + texts.size() + " fields, not " + COLUMNS.size());
            }
            Object[] values = new Object[texts.size()];
            for (int i = 0; i < values.length; i++) {
              try {
                values[i] = texts.get(i) == null ? null : fromText(i, texts.get(i));
              } catch (IllegalArgumentException | DateTimeException e) {
                throw new IllegalArgumentException("column " + COLUMNS.get(i) + " cannot hold " + texts.get(i), e);
              }
            }
            for (int i = 0; i < values.length; i++) {
              assign(i, values[i]);
            }
            """))
        .build();
  }

  private MethodSpec split() {
    String add =
        "texts.add("
            + (on.contains("quoteNull") ? "!enclosed && " : "")
            + "nullText(texts.size()).contentEquals(field) ? null : field.toString());";
    return Code.helper(List.class, "split")
        .returns(ParameterizedTypeName.get(List.class, String.class))
        .addParameter(CharSequence.class, "line")
        .addCode(
            code(
                """
            List<String> texts = new ArrayList<>();
            StringBuilder field = new StringBuilder();
            [quote] boolean enclosed = false;
            [quote] boolean open = false;
            for (int at = 0; at < line.length(); at++) {
              char c = line.charAt(at);
              int left = line.length() - at - 1;
            [quote]   if (c == DELIMITER && !open) {
            [!quote]   if (c == DELIMITER) {
                %s
                field.setLength(0);
            [quote]     enclosed = false;
            [escape]   } else if (c == ESCAPE && left > 0) {
            [doubling]   } else if (c == QUOTE && open && left > 0 && line.charAt(at + 1) == QUOTE) {
            [marks]     field.append(line.charAt(++at));
            [quote]   } else if (c == QUOTE && (open || (!enclosed && field.length() == 0))) {
            [quote]     open = !open;
            [quote]     enclosed = true;
            [csv]   } else if (c == '\\r' && left == 1 && line.charAt(at + 1) == TERMINATOR) {
            [csv]     break;
              } else if (c != TERMINATOR || left > 0) {
                field.append(c);
              }
            }
            [quote] if (open) {
            [quote]   throw new IllegalArgumentException("field " + (texts.size() + 1) + " has no closing quote");
            [quote] }
            %s
            return texts;
            """
                    .formatted(add, add)))
        .build();
  }

  private MethodSpec nullText() {
    return Code.helper(String.class, "nullText")
        .addParameter(int.class, "column")
        .addCode(byColumn(property -> Code.text(rules.nullText(property.column()))))
        .build();
  }

  private MethodSpec fromText() {
    return Code.helper(Object.class, "fromText")
        .addParameter(int.class, "column")
        .addParameter(String.class, "text")
        .addCode(byColumn(property -> Code.of(property.type().fromText)))
        .build();
  }

  /** Code that returns each column's result, with one branch for the columns that share one. */
  private CodeBlock byColumn(Function<Property, CodeBlock> result) {
    Map<CodeBlock, List<Property>> branches =
        properties.stream()
            .collect(Collectors.groupingBy(result, LinkedHashMap::new, Collectors.toList()));
    CodeBlock usual = result.apply(properties.get(0));
    branches.remove(usual);
    if (branches.isEmpty()) {
      return CodeBlock.of("return $L;\n", usual);
    }
    CodeBlock.Builder code = CodeBlock.builder().beginControlFlow("switch (column)");
    branches.forEach(
        (value, columns) -> {
          columns.forEach(property -> code.add("case $L:$W", property.index()));
          code.add("return $L;\n", value);
        });
    return code.add("default: return $L;\n", usual).endControlFlow().build();
  }

  private MethodSpec toText() {
    MethodSpec.Builder toText =
        Code.helper(String.class, "toText").addParameter(Object.class, "value");
    properties.stream()
        .map(Property::type)
        .distinct()
        .forEach(
            type ->
                type.toText()
                    .ifPresent(
                        text ->
                            toText
                                .beginControlFlow("if (value instanceof $T)", type.boxed)
                                .addCode(Code.of("return " + text + ";\n"))
                                .endControlFlow()));
    return toText.addStatement("return value.toString()").build();
  }
}
