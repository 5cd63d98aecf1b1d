package io.ladle.internal.cli;

import io.ladle.api.InvalidJobException;
import io.ladle.internal.cli.view.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * What the process gives to a command.
 *
 * @param terminal where its words go
 * @param pluginFolders the installation's plugins
 * @param signal completed on Ctrl-C
 */
public record Invocation(Terminal terminal, List<Path> pluginFolders, CompletionStage<?> signal) {

  /** The configuration on the class path. */
  public Configuration hadoop() {
    WarmUp.awaitHadoop();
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
