package io.ladle.internal.cli;

import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.plan.Cancellation;
import java.nio.file.Path;
import java.util.List;

/**
 * What the process gives to a command.
 *
 * @param terminal where its words go
 * @param pluginFolders the installation's plugins
 * @param cancellation given on Ctrl-C
 */
record Invocation(Terminal terminal, List<Path> pluginFolders, Cancellation cancellation) {}
