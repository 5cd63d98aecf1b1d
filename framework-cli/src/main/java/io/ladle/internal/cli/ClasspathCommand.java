package io.ladle.internal.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;

@Command(description = "Print the jars that a program needs beside Hadoop's, for hadoop jar.")
final class ClasspathCommand extends Subcommand {
  @Override
  void run(Workbench bench) throws IOException {
    List<String> jars =
        bench.ladle().installation().libraries().stream().map(Path::toString).toList();
    bench.show(
        jars,
        all -> all,
        (all, terminal) -> terminal.out().println(String.join(File.pathSeparator, all)));
  }
}
