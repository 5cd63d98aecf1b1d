package io.ladle.internal.sqoop;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.option.Options;
import io.ladle.internal.codegen.Code;
import io.ladle.internal.codegen.Property;
import io.ladle.internal.codegen.RecordClass;
import io.ladle.internal.codegen.TextRules;
import io.ladle.sqoop.DelimiterSet;
import io.ladle.sqoop.SqoopRecord;
import io.ladle.sqoop.SqoopType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** The tool {@code codegen}: a record class that also has the members of Sqoop's. */
final class CodegenTool {
  private final Session session;
  private final Arguments arguments;
  private final Account account;

  CodegenTool(Session session, Arguments arguments, Account account) {
    this.session = session;
    this.arguments = arguments;
    this.account = account;
  }

  void run() throws IOException {
    arguments.atMostOne("table", "query");
    arguments.atMostOne("class-name", "package-name");
    Map<String, Object> source = account.jdbc();
    if (arguments.has("query")) {
      source.put("query", arguments.require("query").replace("$CONDITIONS", "(1 = 1)"));
    } else {
      source.put("table", account.table(arguments.require("table")));
    }
    source.put("types", Names.mappedTypes(arguments));
    String name = Names.className(arguments);
    if (!RecordClass.isName(name)) {
      throw new InvalidJobException(
          "--class-name", name + " cannot name a Java class; give one such as com.example.Order");
    }
    Schema schema = session.describe(account, source);
    TextRules output = rules(TextFlags.forWriting(arguments));
    RecordClass record = new RecordClass(name, schema, output);
    List<String> booleans = Lookups.booleans(account, arguments, schema);
    List<String> lobs = Names.lobs(schema);
    List<SqoopType> types =
        schema.columns().stream().map(column -> type(column, booleans, lobs)).toList();
    List<String> members = Names.members(schema);

    List<MethodSpec> methods = new ArrayList<>();
    for (Property property : Property.of(schema)) {
      int i = property.index();
      methods.addAll(accessors(record.self(), property, members.get(i), types.get(i).shown()));
    }
    methods.addAll(overrides(record.self()));
    if (types.contains(SqoopType.INSTANT)) {
      methods.addAll(wallClock());
    }
    Path file =
        record
            .extending(
                ClassName.get(SqoopRecord.class),
                Code.constant(
                    ClassName.get(SqoopRecord.Shape.class),
                    "SHAPE",
                    shape(schema, members, types, output)),
                methods)
            .writeTo(Path.of(arguments.find("outdir").orElse(".")));
    session.info("orm.ClassWriter", "Wrote " + file);
  }

  private TextRules rules(Map<String, Object> keys) {
    return TextRules.of(
        session.engine().setting(Map.of()).named(Format.class, "text"), Options.of(keys));
  }

  private static SqoopType type(Column column, List<String> booleans, List<String> lobs) {
    boolean lob = lobs.contains(column.name());
    return switch (column.type().kind()) {
      case BOOLEAN -> SqoopType.BOOLEAN;
      case INT8, INT16, INT32 ->
          booleans.contains(column.name()) ? SqoopType.TINY_BOOLEAN : SqoopType.INTEGER;
      case INT64 -> SqoopType.LONG;
      case FLOAT32 -> SqoopType.FLOAT;
      case FLOAT64 -> SqoopType.DOUBLE;
      case DECIMAL, NUMERIC -> SqoopType.DECIMAL;
      case UUID -> SqoopType.ID;
      case BINARY -> lob ? SqoopType.BLOB : SqoopType.BYTES;
      case DATE -> SqoopType.DATE;
      case TIME -> SqoopType.TIME;
      case DURATION -> SqoopType.DURATION;
      case TIMESTAMP -> SqoopType.TIMESTAMP;
      case INSTANT -> SqoopType.INSTANT;
      default -> lob ? SqoopType.CLOB : SqoopType.STRING;
    };
  }

  private CodeBlock shape(
      Schema schema, List<String> members, List<SqoopType> types, TextRules output) {
    TextRules input = rules(TextFlags.forReading(arguments));
    // A class parses what it prints, unless the line names other texts of NULL for input.
    TextRules nulls =
        arguments.has("input-null-string") || arguments.has("input-null-non-string")
            ? input
            : output;
    return CodeBlock.of(
        "new $T($>$>COLUMNS,\n$L,\n$L,\n$L,\n$L,\n$L,\n$L$<$<)",
        SqoopRecord.Shape.class,
        list(members.stream().map(Code::text)),
        list(types.stream().map(type -> CodeBlock.of("$T.$L", SqoopType.class, type))),
        list(schema.columns().stream().map(nulls::nullText).map(Code::text)),
        !schema.column(0).nullable(),
        marks(input),
        marks(output));
  }

  private static CodeBlock list(Stream<CodeBlock> items) {
    return CodeBlock.of("$T.asList($L)", Arrays.class, items.collect(CodeBlock.joining(",$W")));
  }

  private static CodeBlock marks(TextRules rules) {
    return CodeBlock.of(
        "new $T($L, $L)",
        DelimiterSet.class,
        Stream.of(rules.delimiter(), rules.terminator(), rules.quote(), rules.escape())
            .map(mark -> Code.character(mark.isEmpty() ? DelimiterSet.NULL_CHAR : mark.charAt(0)))
            .collect(CodeBlock.joining(", ")),
        rules.quoteAll());
  }

  private static List<MethodSpec> accessors(
      ClassName self, Property property, String member, Class<?> type) {
    return List.of(
        Code.method("get_" + member)
            .returns(type)
            .addStatement(
                "return ($T) shown($L, this.$L)", type, property.index(), property.field())
            .build(),
        Code.method("set_" + member)
            .addParameter(type, "value")
            .addStatement("assignShown($L, value)", property.index())
            .build(),
        Code.method("with_" + member)
            .returns(self)
            .addParameter(type, "value")
            .addStatement("assignShown($L, value)", property.index())
            .addStatement("return this")
            .build());
  }

  /** What joins the record class to its superclass, and where Sqoop's class behaves otherwise. */
  private static List<MethodSpec> overrides(ClassName self) {
    return Stream.of(
            MethodSpec.constructorBuilder()
                .addModifiers(Modifier.PUBLIC)
                .addStatement("super(SHAPE)"),
            Code.override("parse")
                .returns(self)
                .addParameter(CharSequence.class, "line")
                .addCode("assignTexts(textsOf(line));\nreturn this;\n"),
            Code.override("toString").returns(String.class).addStatement("return toString(true)"),
            Code.override("getFieldMap")
                .returns(ParameterizedTypeName.get(Map.class, String.class, Object.class))
                .addStatement("return super.getFieldMap()"),
            Code.override("setField")
                .addParameter(String.class, "column")
                .addParameter(Object.class, "value")
                .addStatement("super.setField(column, value)"),
            Code.override("readFields")
                .addParameter(DataInput.class, "in")
                .addException(IOException.class)
                .addCode("if (!readAsSqoop(in)) {\n  readValues(in);\n}\n"),
            Code.override("write")
                .addParameter(DataOutput.class, "out")
                .addException(IOException.class)
                .addCode("if (!writeAsSqoop(out)) {\n  writeValues(out);\n}\n"),
            hook("exactValues").returns(Object[].class).addStatement("return values()"),
            hook("assignExact")
                .addParameter(int.class, "column")
                .addParameter(Object.class, "value")
                .addStatement("assign(column, value)"),
            hook("print")
                .returns(String.class)
                .addParameter(int.class, "column")
                .addParameter(Object.class, "value")
                .addStatement("return value == null ? nullText(column) : toText(value)"))
        .map(MethodSpec.Builder::build)
        .toList();
  }

  private static MethodSpec.Builder hook(String name) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PROTECTED);
  }

  private static List<MethodSpec> wallClock() {
    return List.of(
        Code.helper(String.class, "formatInstant")
            .addParameter(Instant.class, "value")
            .addStatement("return formatTimestamp(onWallClock(value))")
            .build(),
        Code.helper(Instant.class, "parseInstant")
            .addParameter(String.class, "text")
            .addStatement("return fromWallClock(parseTimestamp(text))")
            .build());
  }
}
