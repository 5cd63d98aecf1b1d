package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Makes a jar from sources, with the JDK's own tools, as a user would. */
public final class JarMaker {
  private final Path folder;
  private final List<String> sources = new ArrayList<>();
  private final List<String> contents = new ArrayList<>();
  private final List<String> roots =
      new ArrayList<>(List.of(System.getProperty("java.class.path")));
  private String manifest = "";

  /** A maker that works in a new folder within the given one. */
  public JarMaker(Path scratch) throws IOException {
    folder = Files.createTempDirectory(scratch, "jar");
    Files.createDirectory(classes());
  }

  /** Adds a class, which is compiled against this test's class path and those added so far. */
  public JarMaker source(String simpleName, String text) throws IOException {
    sources.add(Files.writeString(folder.resolve(simpleName + ".java"), text).toString());
    return this;
  }

  /** Adds a package that is compiled already, from a folder of classes. */
  public JarMaker compiled(Path root, String packagePath) {
    roots.add(root.toString());
    contents.addAll(List.of("-C", root.toString(), packagePath));
    return this;
  }

  /** Makes the jar a plugin with one extension. */
  public JarMaker plugin(String id, String extension) throws IOException {
    manifest = "Plugin-Id: " + id + "\nPlugin-Version: 1.0.0\n";
    Files.writeString(
        Files.createDirectory(classes().resolve("META-INF")).resolve("extensions.idx"), extension);
    return this;
  }

  /** Writes the jar, and any folders above it. */
  public Path write(Path jar) throws IOException {
    run(
        "javac",
        List.of(
            "-proc:none",
            "-cp",
            String.join(File.pathSeparator, roots),
            "-d",
            classes().toString()),
        sources);
    Files.createDirectories(jar.getParent());
    Path head = Files.writeString(folder.resolve("manifest"), manifest);
    run(
        "jar",
        List.of("-cfm", jar.toString(), head.toString(), "-C", classes().toString(), "."),
        contents);
    return jar;
  }

  private Path classes() {
    return folder.resolve("classes");
  }

  private static void run(String tool, List<String> options, List<String> files) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said, true);
    String[] arguments = Stream.concat(options.stream(), files.stream()).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(out, out, arguments))
        .as("%s said: %s", tool, said)
        .isZero();
  }
}
