package io.ladle.internal.codegen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;

/** The fields and accessors of a record class, and what makes it a value. */
final class ValueMethods {
  private ValueMethods() {}

  static List<MethodSpec> of(ClassName self, List<Property> properties) {
    List<MethodSpec> methods = new ArrayList<>();
    for (Property property : properties) {
      methods.addAll(accessors(self, property));
    }
    methods.addAll(byName());
    methods.addAll(asValue(self, properties));
    methods.addAll(byNumber(properties));
    return methods;
  }

  private static List<MethodSpec> accessors(ClassName self, Property property) {
    Class<?> type = property.type().boxed;
    return List.of(
        Code.method("get" + property.stem())
            .returns(type)
            .addStatement("return $L", property.field())
            .build(),
        Code.method("set" + property.stem())
            .addParameter(type, "value")
            .addStatement(property.in("@ = value"))
            .build(),
        Code.method("with" + property.stem())
            .returns(self)
            .addParameter(type, "value")
            .addStatement(property.in("@ = value"))
            .addStatement("return this")
            .build());
  }

  private static List<MethodSpec> byName() {
    return List.of(
        Code.method("getFieldMap")
            .addJavadoc("A new map of the values by column, in order.\n")
            .returns(ParameterizedTypeName.get(Map.class, String.class, Object.class))
            .addCode(
                Code.of(
                    """
                Map<String, Object> map = new LinkedHashMap<>();
                for (Object value : values()) {
                  map.put(COLUMNS.get(map.size()), value);
                }
                return map;
                """))
            .build(),
        Code.method("setField")
            .addJavadoc(
                "Sets a column, named exactly, to null or to a value of its accessors' type.\n")
            .addParameter(String.class, "column")
            .addParameter(Object.class, "value")
            .addCode(
                Code.of(
                    """
                if (!COLUMNS.contains(column)) {
                  throw new IllegalArgumentException("no column " + column + " among " + COLUMNS);
                }
                try {
                  assign(COLUMNS.indexOf(column), value);
                } catch (ClassCastException e) {
                  throw new IllegalArgumentException("column " + column + ": " + e.getMessage(), e);
                }
                """))
            .build());
  }

  private static List<MethodSpec> asValue(ClassName self, List<Property> properties) {
    boolean hasBytes = properties.stream().anyMatch(property -> property.type() == JavaType.BYTES);
    return List.of(
        Code.method("copy")
            .addJavadoc("A record of the same values, to keep while Hadoop reuses this one.\n")
            .returns(self)
            .addCode(
                Code.of(
                    Code.select(
                        hasBytes ? Set.of("bytes") : Set.of(),
                        """
                $T copy = new $T();
                Object[] values = values();
                for (int i = 0; i < values.length; i++) {
                [bytes]   copy.assign(i, values[i] instanceof byte[] ? ((byte[]) values[i]).clone() : values[i]);
                [!bytes]   copy.assign(i, values[i]);
                }
                return copy;
                """),
                    self,
                    self))
            .build(),
        Code.override("equals")
            .returns(boolean.class)
            .addParameter(Object.class, "other")
            .addCode(
                Code.of(
                    "return other instanceof $T && Arrays.deepEquals(values(), (($T) other).values());\n",
                    self,
                    self))
            .build(),
        Code.override("hashCode")
            .returns(int.class)
            .addCode(Code.of("return Arrays.deepHashCode(values());\n"))
            .build());
  }

  private static List<MethodSpec> byNumber(List<Property> properties) {
    MethodSpec.Builder assign =
        MethodSpec.methodBuilder("assign")
            .addModifiers(Modifier.PRIVATE)
            .addParameter(int.class, "column")
            .addParameter(Object.class, "value")
            .beginControlFlow("switch (column)");
    for (Property property : properties) {
      assign.addStatement(
          property.in("case $L: @ = ($T) value; break"), property.index(), property.type().boxed);
    }
    assign
        .addCode(Code.of("default: throw new IllegalArgumentException(\"no column \" + column);\n"))
        .endControlFlow();
    CodeBlock fields =
        properties.stream()
            .map(property -> CodeBlock.of("$L", property.field()))
            .collect(CodeBlock.joining(",$W"));
    return List.of(
        MethodSpec.methodBuilder("values")
            .addModifiers(Modifier.PRIVATE)
            .returns(Object[].class)
            .addCode(Code.of("return new Object[] {$L};\n", fields))
            .build(),
        assign.build());
  }
}
