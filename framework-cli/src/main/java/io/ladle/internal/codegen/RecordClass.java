package io.ladle.internal.codegen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import io.ladle.api.LadleException;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.lib.db.DBWritable;

/** A typed class for the rows of a schema, in Java 8, that needs only Hadoop and the JDK. */
public final class RecordClass {
  /** PostgreSQL's limit. With many more, a method would pass the JVM's limit of 64 KB. */
  private static final int MAX_COLUMNS = 1600;

  /** A string in a class file has at most 65,535 bytes. */
  private static final int LONGEST_TEXT = 10_000;

  private static final String MARK = "Written by {@code ladle codegen}.";

  private static final Set<String> NOT_TYPES =
      Set.of("var", "yield", "record", "sealed", "permits");

  private final ClassName self;
  private final Schema schema;
  private final TextRules rules;
  private final List<FieldSpec> addedFields = new ArrayList<>();
  private final List<MethodSpec> addedMethods = new ArrayList<>();
  private ClassName parent = ClassName.OBJECT;

  /**
   * A class.
   *
   * @param name its name, with any package, for which {@link #isName} holds
   * @throws LadleException if no class can hold the schema
   */
  public RecordClass(String name, Schema schema, TextRules rules) {
    if (schema.size() > MAX_COLUMNS) {
      throw new LadleException(
          "a record class has at most %s columns, and these rows have %s; choose some with the source's \"columns\""
              .formatted(MAX_COLUMNS, schema.size()));
    }
    if (Stream.concat(schema.names().stream(), Stream.of(rules.nullString(), rules.nullNonString()))
        .anyMatch(text -> text.length() > LONGEST_TEXT)) {
      throw new LadleException(
          "a column's name, or the text of NULL, has more than the %s characters that a record class takes; shorten it"
              .formatted(LONGEST_TEXT));
    }
    int dot = name.lastIndexOf('.');
    self = ClassName.get(name.substring(0, Math.max(0, dot)), name.substring(dot + 1));
    this.schema = schema;
    this.rules = rules;
  }

  public ClassName self() {
    return self;
  }

  /** Gives the class a superclass, and members that replace its own of the same signatures. */
  public RecordClass extending(ClassName superclass, FieldSpec field, List<MethodSpec> methods) {
    parent = superclass;
    addedFields.add(field);
    addedMethods.addAll(methods);
    return this;
  }

  /** Whether a class may have this name, such as {@code com.example.Weather}. */
  public static boolean isName(String name) {
    return SourceVersion.isName(name)
        && name.codePoints().noneMatch(Character::isIdentifierIgnorable)
        && !NOT_TYPES.contains(name.substring(name.lastIndexOf('.') + 1));
  }

  /** A class's name for a table or job, such as OrderItems for order_items. */
  public static String nameFor(String subject) {
    // The name is also a file's, which some locales cannot spell beyond ASCII.
    String ascii = Normalizer.normalize(subject, Normalizer.Form.NFKD).replaceAll("\\P{ASCII}", "");
    String name = Property.camelCase(ascii);
    if (name.isEmpty() || Character.isDigit(name.charAt(0))) {
      return "Row" + name;
    }
    return Code.uses(name) ? name + "Row" : name;
  }

  /** The source, in ASCII, so that it compiles alike under every default encoding. */
  public String source() {
    List<Property> properties = Property.of(schema);
    TextMethods text = new TextMethods(self, properties, rules);
    List<MethodSpec> methods =
        Stream.of(ValueMethods.of(self, properties), HadoopMethods.of(properties), text.methods())
            .flatMap(List::stream)
            .toList();
    Map<String, MethodSpec> bySignature = new LinkedHashMap<>();
    Stream.of(methods, new Helpers(rules).calledBy(methods), addedMethods)
        .flatMap(List::stream)
        .forEach(
            method ->
                bySignature.put(
                    method.name() + method.parameters().stream().map(ParameterSpec::type).toList(),
                    method));
    TypeSpec.Builder type =
        TypeSpec.classBuilder(self)
            .addModifiers(Modifier.PUBLIC)
            .addJavadoc("One row. A field is null where its column is NULL. $L\n", MARK)
            .superclass(parent)
            .addSuperinterface(Writable.class)
            .addSuperinterface(DBWritable.class)
            .addField(columns())
            .addFields(text.constants())
            .addFields(addedFields)
            .addMethods(
                bySignature.values().stream()
                    .sorted(
                        Comparator.comparing(
                            method -> method.modifiers().contains(Modifier.PRIVATE)))
                    .toList());
    properties.forEach(
        property -> type.addField(property.type().boxed, property.field(), Modifier.PRIVATE));
    String source =
        JavaFile.builder(self.packageName(), type.build())
            .skipJavaLangImports(true)
            .build()
            .toString();
    StringBuilder ascii = new StringBuilder();
    source
        .chars()
        .forEach(c -> ascii.append(c < 0x80 ? Character.toString(c) : "\\u%04x".formatted(c)));
    return ascii.toString();
  }

  private FieldSpec columns() {
    CodeBlock names = schema.names().stream().map(Code::text).collect(CodeBlock.joining(",$W"));
    return FieldSpec.builder(
            ParameterizedTypeName.get(List.class, String.class),
            "COLUMNS",
            Modifier.PUBLIC,
            Modifier.STATIC,
            Modifier.FINAL)
        .addJavadoc("The columns' names, in the order that they are read and written.\n")
        .initializer(Code.of("Collections.unmodifiableList(Arrays.asList($L))", names))
        .build();
  }

  /**
   * Writes the source to its place under a source folder, and gives that place.
   *
   * @throws LadleException if a file is there that no generator wrote
   */
  public Path writeTo(Path folder) throws IOException {
    Path file = folder.resolve(self.canonicalName().replace('.', '/') + ".java");
    if (Files.exists(file) && !Files.readString(file, StandardCharsets.ISO_8859_1).contains(MARK)) {
      throw new LadleException(
          file
              + " is there already, and ladle codegen did not write it; move it, or choose another class or folder");
    }
    Files.createDirectories(file.toAbsolutePath().getParent());
    return Files.writeString(file, source());
  }
}
