package io.ladle.internal.cli;

import io.ladle.api.InvalidJobException;
import io.ladle.internal.cli.view.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * What the process gives to a command.
 *
 * @param terminal where its words go
 * @param pluginFolders the installation's plugins
 * @param signal completed on Ctrl-C
 * @param hadoopFree completed once no other thread is initialising Hadoop's classes, which depend
 *     on each other and could deadlock
 */
public record Invocation(
    Terminal terminal,
    List<Path> pluginFolders,
    CompletionStage<?> signal,
    CompletionStage<?> hadoopFree) {

  /** For a process with no {@link WarmUp}. */
  public Invocation(Terminal terminal, List<Path> pluginFolders, CompletionStage<?> signal) {
    this(terminal, pluginFolders, signal, CompletableFuture.completedFuture(true));
  }

  /** The configuration on the class path. */
  public Configuration hadoop() {
    hadoopFree.toCompletableFuture().join();
    Configuration hadoop = new Configuration();
    // After Ctrl-C the job still needs its file systems, to clean up.
    hadoop.setBoolean("fs.automatic.close", false);
    return hadoop;
  }

  /** The user's folders and then the installation's, so a plugin of the user's comes first. */
  public List<Path> pluginFoldersAfter(List<Path> own) {
    for (Path folder : own) {
      if (!Files.isDirectory(folder)) {
        throw new InvalidJobException("--plugins", folder + " is not a folder");
      }
    }
    return Stream.concat(own.stream(), pluginFolders.stream()).toList();
  }
}
