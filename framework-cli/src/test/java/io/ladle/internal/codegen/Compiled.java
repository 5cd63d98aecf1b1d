package io.ladle.internal.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.data.Schema;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.lib.db.DBWritable;

/** A generated class, compiled as Java 8 with no warning and with only Hadoop to draw on. */
record Compiled(Class<?> type) {
  static Compiled of(String name, Schema schema, TextRules rules, Path folder) throws Exception {
    Path source = new RecordClass(name, schema, rules).writeTo(folder);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "--release",
                "8",
                "-encoding",
                "US-ASCII",
                "-proc:none",
                "-Werror",
                "-Xlint:all,-classfile,-options,-path",
                "-cp",
                String.join(
                    File.pathSeparator,
                    jarOf(Writable.class),
                    jarOf(DBWritable.class),
                    jarOf(org.apache.hadoop.classification.InterfaceAudience.class)),
                source.toString());
    assertThat(status).as(errors::toString).isZero();
    ClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, Compiled.class.getClassLoader());
    return new Compiled(loader.loadClass(name));
  }

  private static String jarOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }

  Writable create() throws ReflectiveOperationException {
    return (Writable) type.getConstructor().newInstance();
  }

  /** Calls the first method of that name which takes the arguments. */
  static Object call(Object record, String name, Object... arguments) throws Exception {
    Method method =
        Stream.of(record.getClass().getMethods())
            .filter(m -> m.getName().equals(name) && m.getParameterCount() == arguments.length)
            .filter(
                m ->
                    arguments.length == 0
                        || arguments[0] == null
                        || m.getParameterTypes()[0].isInstance(arguments[0]))
            .findFirst()
            .orElseThrow();
    try {
      return method.invoke(record, arguments);
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
  }
}
