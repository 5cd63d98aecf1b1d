package io.ladle.internal.codegen;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import io.ladle.api.data.DataType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.apache.hadoop.io.MapWritable;

/** The methods by which Hadoop moves a record: as bytes, through JDBC, and as a MapWritable. */
final class HadoopMethods {
  /** The first byte of a record. Each field follows as a flag for "not NULL", and its value. */
  private static final int LAYOUT_VERSION = 1;

  private HadoopMethods() {}

  static List<MethodSpec> of(List<Property> properties) {
    return Stream.of(writable(properties), jdbc(properties), map(properties))
        .flatMap(List::stream)
        .toList();
  }

  private static List<MethodSpec> writable(List<Property> properties) {
    MethodSpec.Builder read =
        MethodSpec.methodBuilder("readValues")
            .addModifiers(Modifier.PRIVATE)
            .addParameter(DataInput.class, "in")
            .addException(IOException.class);
    MethodSpec.Builder write =
        MethodSpec.methodBuilder("writeValues")
            .addModifiers(Modifier.PRIVATE)
            .addParameter(DataOutput.class, "out")
            .addException(IOException.class);
    for (Property property : properties) {
      read.addCode(
          Code.of(
              "this.$L = in.readBoolean() ? " + property.type().fromInput + " : null;\n",
              property.field()));
      write.beginControlFlow(property.in("if (writePresence(out, @))"));
      property
          .type()
          .toOutput
          .lines()
          .forEach(line -> write.addCode(withField(line + "\n", property)));
      write.endControlFlow();
    }
    return List.of(
        Code.override("readFields")
            .addParameter(DataInput.class, "in")
            .addException(IOException.class)
            .addCode(
                Code.of(
                    """
            if (in.readByte() != $L) {
              throw new IOException("these bytes were written by another version of this class");
            }
            readValues(in);
            """,
                    LAYOUT_VERSION))
            .build(),
        Code.override("write")
            .addParameter(DataOutput.class, "out")
            .addException(IOException.class)
            .addCode("out.writeByte($L);\nwriteValues(out);\n", LAYOUT_VERSION)
            .build(),
        read.build(),
        write.build());
  }

  private static List<MethodSpec> jdbc(List<Property> properties) {
    MethodSpec.Builder read =
        Code.override("readFields")
            .addParameter(ResultSet.class, "rows")
            .addException(SQLException.class);
    MethodSpec.Builder write =
        Code.override("write")
            .addParameter(PreparedStatement.class, "statement")
            .addException(SQLException.class);
    for (Property property : properties) {
      int number = property.index() + 1;
      DataType type = property.column().type();
      CodeBlock value =
          type.kind() == DataType.Kind.BITS
              ? Code.of("readBits(rows, $L, $L)", number, type.precision())
              : Code.of(property.type().fromResult, number);
      read.addCode("this.$L = $L;\n", property.field(), value);
      write.addCode(
          Code.of(
              "bind(statement, $L, $L, Types.$L);\n",
              number,
              withField(property.type().toParameter(), property),
              property.type().sqlType));
    }
    return List.of(read.build(), write.build());
  }

  private static CodeBlock withField(String template, Property property) {
    int count = (int) template.chars().filter(c -> c == '@').count();
    return Code.of(
        template.replace("@", "this.$L"), Collections.nCopies(count, property.field()).toArray());
  }

  private static List<MethodSpec> map(List<Property> properties) {
    boolean hasBytes = properties.stream().anyMatch(property -> property.type() == JavaType.BYTES);
    return List.of(
        Code.method("setFields")
            .addJavadoc("Sets every field from a row of one of Ladle's SequenceFiles.\n")
            .addParameter(MapWritable.class, "row")
            .addCode(
                Code.of(
                    """
                List<String> texts = new ArrayList<>();
                for (String column : COLUMNS) {
                  Writable value = row.get(new Text(column));
                  if (value == null) {
                    throw new IllegalArgumentException("no column " + column + " among " + row.keySet());
                  }
                  texts.add(value instanceof NullWritable ? null : value.toString());
                }
                assignTexts(texts);
                """))
            .build(),
        Code.method("toMapWritable")
            .addJavadoc("This record as the value of a SequenceFile that Ladle can export.\n")
            .returns(MapWritable.class)
            .addCode(
                Code.of(
                    Code.select(
                        hasBytes ? Set.of("bytes") : Set.of(),
                        """
                MapWritable row = new MapWritable();
                for (Object value : values()) {
                  Text column = new Text(COLUMNS.get(row.size()));
                [bytes]   if (value instanceof byte[]) {
                [bytes]     row.put(column, new BytesWritable((byte[]) value));
                [bytes]     continue;
                [bytes]   }
                  row.put(column, value == null ? NullWritable.get() : new Text(toText(value)));
                }
                return row;
                """)))
            .build());
  }
}
