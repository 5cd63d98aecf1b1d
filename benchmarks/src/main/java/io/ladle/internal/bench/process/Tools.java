package io.ladle.internal.bench.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The programs in the cache. Each is installed when it is first asked for. */
public final class Tools {

  private static final String COPY_JARS =
      "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies";

  private final Path folder;

  public Tools(Path folder) {
    this.folder = folder;
  }

  public Path program(Tool tool, String name) throws IOException {
    return home(tool).resolve("bin").resolve(name);
  }

  /** A program that only Debian has. Its package of the same name is installed if need be. */
  public Path debianProgram(String name) throws IOException {
    Path program = Path.of("/usr/bin", name);
    if (!Files.exists(program)) {
      Command.of("apt-get", "install", "--yes", "--no-install-recommends", name).runAsUser();
    }
    return program;
  }

  /** The tool's jars in a fixed order, which a wildcard would not give. */
  public String classPath(Tool tool) throws IOException {
    return String.join(":", Folders.visibleFiles(home(tool)).stream().map(Path::toString).toList());
  }

  private Path home(Tool tool) throws IOException {
    Path home = folder.resolve(tool.folder());
    List<String> packages = tool.packages();
    String wanted =
        packages.isEmpty()
            ? Resources.toString(Resources.getResource(Tools.class, tool.folder() + ".xml"), UTF_8)
            : String.join(" ", packages);
    Path receipt = home.resolve(".installed");
    if (Files.exists(receipt) && Files.readString(receipt).equals(wanted)) {
      return home;
    }
    System.err.println("Installing " + tool.folder() + " into " + home);
    Folders.delete(home);
    Files.createDirectories(folder);
    if (packages.isEmpty()) {
      Path pom = Files.writeString(folder.resolve(tool.folder() + ".xml"), wanted);
      Command.of("mvn", "--batch-mode", "--quiet", "--file", pom, COPY_JARS)
          .and("-DincludeScope=runtime", "-DoutputDirectory=" + home)
          .runAsUser();
    } else {
      Command.of("micromamba", "create", "--quiet", "--yes", "--prefix", home)
          .and("--override-channels", "--channel", "conda-forge")
          .andAll(packages)
          .runAsUser();
    }
    Files.writeString(receipt, wanted);
    return home;
  }
}
